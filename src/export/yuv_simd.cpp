#include <algorithm>
#include <cmath>

#include "export/yuv.hpp"

// Wider vectors gain nothing on work that waits for memory.
#define HWY_DISABLED_TARGETS \
    (HWY_AVX10_2 | HWY_AVX3_SPR | HWY_AVX3_ZEN4 | HWY_AVX3_DL | HWY_AVX3 | HWY_SSE4 | HWY_SSSE3)
#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "export/yuv_simd.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

#ifndef WARPFIELD_YUV_ONCE
#define WARPFIELD_YUV_ONCE
namespace wf::output {

/// One row of the matrix, in units of 2^-15.
struct Weights {
    int red;
    int green;
    int blue;
};

constexpr int luma_shift = 15;
constexpr int luma_bias = (16 << luma_shift) + (1 << (luma_shift - 1));
constexpr int chroma_shift = luma_shift + 2;  // Of a sum of four pixels.
constexpr int chroma_bias = (128 << chroma_shift) + (1 << (chroma_shift - 1));

/// Two rows of pixels, and the samples that they become.
struct RowPair {
    const Rgba* pixels[2];
    std::uint8_t* luma[2];
    std::uint8_t* chroma[2];
    Weights luma_weights;
    Weights chroma_weights[2];
};

}  // namespace wf::output
#endif

HWY_BEFORE_NAMESPACE();
namespace wf::output::HWY_NAMESPACE {
namespace hn = hwy::HWY_NAMESPACE;

/// Converts as many whole vectors as fit in `width`, and returns how many columns that was.
int convert_vectors([[maybe_unused]] const RowPair pair, [[maybe_unused]] int width) {
    int x = 0;
#if HWY_TARGET != HWY_SCALAR
    const hn::ScalableTag<std::int32_t> words;
    const hn::Repartition<std::int16_t, decltype(words)> halves;
    const hn::Rebind<std::uint8_t, decltype(words)> bytes;
    using Words = hn::Vec<decltype(words)>;
    const int lanes = static_cast<int>(hn::Lanes(words));
    // A word holds red and blue, or green alone, in its halves, where four pixels add up without a carry.
    const auto weighed = [&](Words red_blue, Words green, Weights weights, int bias) HWY_ATTR {
        const auto times = [&](Words values, int packed) HWY_ATTR {
            return hn::WidenMulPairwiseAdd(words, hn::BitCast(halves, values),
                                           hn::BitCast(halves, hn::Set(words, packed)));
        };
        return hn::Add(
            hn::Add(times(red_blue, weights.blue * 0x10000 + (weights.red & 0xFFFF)), times(green, weights.green)),
            hn::Set(words, bias));
    };
    const auto convert_column = [&](int at, Words& red_blue_sum, Words& green_sum) HWY_ATTR {
        for (int row = 0; row < 2; ++row) {
            const Words pixels = hn::LoadU(words, reinterpret_cast<const std::int32_t*>(pair.pixels[row] + at));
            const Words red_blue = hn::And(pixels, hn::Set(words, 0x00FF00FF));
            const Words green = hn::And(hn::ShiftRight<8>(pixels), hn::Set(words, 0xFF));
            const Words luma = hn::ShiftRight<luma_shift>(weighed(red_blue, green, pair.luma_weights, luma_bias));
            hn::StoreU(hn::DemoteTo(bytes, luma), bytes, pair.luma[row] + at);
            red_blue_sum = hn::Add(red_blue_sum, red_blue);
            green_sum = hn::Add(green_sum, green);
        }
    };
    const auto neighbours_added = [&](Words left, Words right) HWY_ATTR {
        return hn::Add(hn::ConcatEven(words, right, left), hn::ConcatOdd(words, right, left));
    };
    for (; x + 2 * lanes <= width; x += 2 * lanes) {
        Words left_red_blue = hn::Zero(words);
        Words left_green = hn::Zero(words);
        Words right_red_blue = hn::Zero(words);
        Words right_green = hn::Zero(words);
        convert_column(x, left_red_blue, left_green);
        convert_column(x + lanes, right_red_blue, right_green);
        const Words red_blue = neighbours_added(left_red_blue, right_red_blue);
        const Words green = neighbours_added(left_green, right_green);
        for (int plane = 0; plane < 2; ++plane) {
            const Words chroma =
                hn::ShiftRight<chroma_shift>(weighed(red_blue, green, pair.chroma_weights[plane], chroma_bias));
            hn::StoreU(hn::DemoteTo(bytes, chroma), bytes, pair.chroma[plane] + x / 2);
        }
    }
#endif
    return x;
}

}  // namespace wf::output::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace wf::output {
namespace {

HWY_EXPORT(convert_vectors);

std::uint8_t weigh(Weights weights, int red, int green, int blue, int bias, int shift) {
    return static_cast<std::uint8_t>((weights.red * red + weights.green * green + weights.blue * blue + bias) >> shift);
}

void convert_rest(const RowPair& pair, int first, int source_width, int width) {
    for (int x = first; x < width; x += 2) {
        int red = 0;
        int green = 0;
        int blue = 0;
        for (int corner = 0; corner < 4; ++corner) {
            const int column = std::min(x + corner % 2, width - 1);
            const Rgba pixel = pair.pixels[corner / 2][std::min(column, source_width - 1)];
            pair.luma[corner / 2][column] = weigh(pair.luma_weights, pixel.r, pixel.g, pixel.b, luma_bias, luma_shift);
            red += pixel.r;
            green += pixel.g;
            blue += pixel.b;
        }
        for (int plane = 0; plane < 2; ++plane) {
            pair.chroma[plane][x / 2] = weigh(pair.chroma_weights[plane], red, green, blue, chroma_bias, chroma_shift);
        }
    }
}

}  // namespace

void to_yuv420(ImageView image, Size size, Matrix matrix, std::uint8_t* planes) {
    const double red = matrix == Matrix::bt709 ? 0.2126 : 0.299;
    const double blue = matrix == Matrix::bt709 ? 0.0722 : 0.114;
    const double green = 1 - red - blue;
    const auto scaled = [](double levels, double r, double g, double b) {
        const auto fixed = [levels](double weight) {
            return static_cast<int>(std::lround(weight * levels / 255 * (1 << luma_shift)));
        };
        return Weights{fixed(r), fixed(g), fixed(b)};
    };
    RowPair pair{.luma_weights = scaled(219, red, green, blue),
                 .chroma_weights = {scaled(112 / (1 - blue), -red, -green, 1 - blue),
                                    scaled(112 / (1 - red), 1 - red, -green, -blue)}};
    const Size chroma = chroma_size(size);
    for (int y = 0; y < chroma.height; ++y) {
        for (int i = 0; i < 2; ++i) {
            const int row = std::min(2 * y + i, size.height - 1);
            pair.pixels[i] = image.row(std::min(row, image.size.height - 1));
            pair.luma[i] = planes + Size{size.width, row}.area();
            pair.chroma[i] = planes + size.area() + Size{chroma.width, i * chroma.height + y}.area();
        }
        convert_rest(pair, HWY_DYNAMIC_DISPATCH(convert_vectors)(pair, image.size.width), image.size.width, size.width);
    }
}

}  // namespace wf::output
#endif
