// Each further instruction set adds to the build time, and these have every width of vector.
#define HWY_DISABLED_TARGETS (~(HWY_AVX3 | HWY_AVX2 | HWY_SSE2 | HWY_NEON_WITHOUT_AES | HWY_EMU128 | HWY_SCALAR))

#include <hwy/aligned_allocator.h>

#include <algorithm>
#include <array>
#include <cmath>

#include "bench/by_hand.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "bench/by_hand_simd.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

#include <hwy/contrib/math/math-inl.h>

// Only the instruction sets that matter are worth the time that unrolling takes to compile.
#undef WF_EACH
#if HWY_TARGET == HWY_SSE2
#define WF_EACH(index, count) for (std::size_t index = 0; (index) < (count); ++(index))
#else
#define WF_EACH(index, count) HWY_UNROLL(16) for (std::size_t index = 0; (index) < (count); ++(index))
#endif

HWY_BEFORE_NAMESPACE();
namespace wf::bench::HWY_NAMESPACE {
namespace {

namespace hn = hwy::HWY_NAMESPACE;

constexpr hn::CappedTag<float, 16> df;
constexpr hn::RebindToSigned<decltype(df)> di;
constexpr std::size_t width = MaxLanes(df);
using Floats = hn::Vec<decltype(df)>;

/// Independent vectors that are worked on together, so that none waits for its own last result.
constexpr std::size_t in_flight = 4;

HWY_INLINE Floats all(float value) { return Set(df, value); }

/// Replaces each of a row's values. Short loops let the processor overlap many vectors.
template <typename Function>
HWY_INLINE void transform(std::span<float> row, Function function) {
    for (std::size_t at = 0; at < row.size(); at += width) Store(function(Load(df, &row[at]), at), df, &row[at]);
}

/// `field(row, y)` turns a row of x into places along the colour map.
template <typename Field>
HWY_INLINE void paint(std::span<Rgba> picture, Size size, const Colormap::Table& colours, Field field) {
    const float scale = 1.0F / static_cast<float>(std::min(size.width, size.height));
    hwy::AlignedVector<float> row(size.width);
    auto* pixels = reinterpret_cast<std::int32_t*>(picture.data());
    const auto* const table = reinterpret_cast<const std::int32_t*>(colours.data());
    for (int py = 0; py < size.height; ++py) {
        Floats odd = MulAdd(Iota(df, 0), all(2), all(static_cast<float>(1 - size.width)));
        for (std::size_t at = 0; at < row.size(); at += width, odd += all(2 * width))
            Store(odd * all(scale), df, &row[at]);
        field(std::span(row), static_cast<float>(size.height - 1 - 2 * py) * scale);
        for (std::size_t at = 0; at < row.size(); at += width, pixels += width) {
            const Floats entry = Clamp(Load(df, &row[at]), Zero(df), all(1)) * all(Colormap::table_size - 1);
            StoreU(GatherIndex(di, table, NearestInt(entry)), di, pixels);
        }
    }
}

void ripple(std::span<Rgba> picture, Size size, float t, const Colormap::Table& colours) {
    constexpr float turn = 6.2831853F;
    const float phase = turn * (0.75F * t - std::floor(0.75F * t));
    hwy::AlignedVector<float> fading(size.width);
    paint(picture, size, colours, [&](std::span<float> row, float y) HWY_ATTR {
        transform(row, [&](Floats x, std::size_t) HWY_ATTR { return Sqrt(MulAdd(x, x, all(y * y))); });
        transform(fading,
                  [&](Floats, std::size_t at) HWY_ATTR { return hn::Exp(df, Load(df, &row[at]) * all(-0.9F)); });
        transform(row, [&](Floats r, std::size_t at) HWY_ATTR {
            const Floats wave = hn::Cos(df, MulSub(r, all(turn / 0.25F), all(phase)));
            return MulAdd(Load(df, &fading[at]) * wave, all(0.5F), all(0.5F));
        });
    });
}

/// Turns `in_flight` vectors of c's real part into the square of the z that escaped, and counts the steps to it.
HWY_INLINE void escape(float* values, float* counts, Floats cy, int iterations) {
    Floats zx[in_flight];
    Floats zy[in_flight];
    Floats square[in_flight];
    Floats count[in_flight];
    WF_EACH(v, in_flight) zx[v] = zy[v] = square[v] = count[v] = Zero(df);
    for (int n = 0; n < iterations; ++n) {
        auto any_inside = MaskFalse(df);
        WF_EACH(v, in_flight) {
            const auto inside = square[v] < all(64);
            const Floats next = NegMulAdd(zy[v], zy[v], MulAdd(zx[v], zx[v], Load(df, values + v * width)));
            zy[v] = MulAdd(zx[v] + zx[v], zy[v], cy);
            zx[v] = next;
            square[v] = IfThenElse(inside, MulAdd(next, next, zy[v] * zy[v]), square[v]);
            count[v] = MaskedAddOr(count[v], inside, count[v], all(1));
            any_inside = Or(any_inside, inside);
        }
        if (AllFalse(df, any_inside)) break;
    }
    WF_EACH(v, in_flight) {
        Store(square[v], df, values + v * width);
        Store(count[v], df, counts + v * width);
    }
}

void mandelbrot(std::span<Rgba> picture, Size size, float t, const Colormap::Table& colours) {
    constexpr int iterations = 150;
    const float zoom = 1.2F * std::exp(-7.0F * (0.5F - 0.5F * std::cos(0.2F * t)));
    hwy::AlignedVector<float> counts(size.width);
    paint(picture, size, colours, [&](std::span<float> row, float y) HWY_ATTR {
        transform(row, [&](Floats x, std::size_t)
                           HWY_ATTR { return MulAdd(all(zoom), x - all(0.35F * zoom), all(-0.101096F)); });
        for (std::size_t at = 0; at < row.size(); at += in_flight * width)
            escape(&row[at], &counts[at], all(0.956287F + zoom * (y - 0.66F * zoom)), iterations);
        for (int pass = 0; pass < 2; ++pass)
            transform(row, [](Floats value, std::size_t) HWY_ATTR { return hn::Log2(df, value); });
        transform(row, [&](Floats logarithm, std::size_t at)
                           HWY_ATTR { return Sqrt(Max(Load(df, &counts[at]) + all(3) - logarithm, Zero(df))); });
        transform(row, [&](Floats root, std::size_t at) HWY_ATTR {
            const Floats wave = hn::Cos(df, MulSub(root, all(0.9F), all(0.8F + 0.3F * t)));
            return IfThenZeroElse(Load(df, &counts[at]) == all(iterations), NegMulAdd(wave, all(0.45F), all(0.55F)));
        });
    });
}

constexpr int radius = 9;
constexpr std::size_t taps = 2 * radius + 1;

/// Gives `use` the weighted sum of the lines for each vector of a row of floats.
template <typename Use>
HWY_INLINE void blur(const std::array<const float*, taps>& lines, const std::array<float, taps>& weights,
                     std::size_t length, Use use) {
    constexpr std::size_t vectors = 2 * in_flight;
    for (std::size_t at = 0; at < length; at += vectors * width) {
        Floats sums[vectors];
        WF_EACH(v, vectors) sums[v] = Zero(df);
        for (std::size_t tap = 0; tap < taps; ++tap)
            WF_EACH(v, vectors) sums[v] = MulAdd(all(weights[tap]), LoadU(df, lines[tap] + at + v * width), sums[v]);
        WF_EACH(v, vectors) use(sums[v], at + v * width);
    }
}

/// A vector holds whole pixels. The weights are worked out once, and each pixel is converted once.
void gaussian(std::span<const Rgba> input, std::span<float> rows, std::span<Rgba> picture, Size size) {
    constexpr float sigma = 3;
    constexpr std::size_t margin = std::size_t{4} * radius;
    constexpr hn::Rebind<std::uint8_t, decltype(df)> bytes;
    const std::size_t length = std::size_t{4} * size.width;
    const auto is_fourth = RebindMask(df, (Iota(di, 0) & Set(di, 3)) == Set(di, 3));
    hwy::AlignedVector<float> padded(length + 2 * margin);
    std::array<float, taps> weights{};
    std::array<const float*, taps> lines{};
    for (std::size_t tap = 0; tap < taps; ++tap) {
        const float offset = static_cast<float>(tap) - radius;
        weights[tap] = std::exp(-offset * offset / (2 * sigma * sigma));
        lines[tap] = &padded[4 * tap];
    }
    for (int y = 0; y < size.height; ++y) {
        const std::uint8_t* const from = reinterpret_cast<const std::uint8_t*>(input.data()) + y * length;
        for (std::size_t at = 0; at < length; at += width) {
            const Floats pixels = ConvertTo(df, PromoteTo(di, LoadU(bytes, from + at)));
            StoreU(IfThenElse(is_fourth, all(1), pixels), df, &padded[margin + at]);
        }
        for (std::size_t at = 0; at < margin; ++at) {
            padded[at] = padded[margin + at % 4];
            padded[margin + length + at] = padded[margin + length - 4 + at % 4];
        }
        float* const to = &rows[y * length];
        blur(lines, weights, length, [to](Floats sum, std::size_t at) HWY_ATTR { StoreU(sum, df, to + at); });
    }
    for (int y = 0; y < size.height; ++y) {
        for (int tap = 0; const float*& line : lines)
            line = &rows[std::clamp(y + tap++ - radius, 0, size.height - 1) * length];
        std::uint8_t* const to = reinterpret_cast<std::uint8_t*>(picture.data()) + y * length;
        blur(lines, weights, length, [&](Floats sum, std::size_t at) HWY_ATTR {
            const Floats level = IfThenElse(is_fourth, all(255), sum / hn::Broadcast<3>(sum) + all(0.5F));
            StoreU(DemoteTo(bytes, ConvertInRangeTo(di, level)), bytes, to + at);
        });
    }
}

/// As much of a tile of sums as fits stays in registers. The cache does the work of shared memory.
void tiled_product(std::span<const float> a, std::span<const float> b, std::span<float> c, std::size_t n) {
    constexpr std::size_t height = width == 16 ? 16 : 8;
    for (std::size_t row = 0; row < n; row += height) {
        hwy::AlignedVector<float> strip(n * height);
        for (std::size_t k = 0; k < n; ++k) WF_EACH(r, height) strip[k * height + r] = a[(row + r) * n + k];
        for (std::size_t column = 0; column < n; column += width) {
            Floats sums[height];
            WF_EACH(r, height) sums[r] = Zero(df);
            for (std::size_t k = 0; k < n; ++k) {
                const Floats factors = LoadU(df, &b[k * n + column]);
                WF_EACH(r, height) sums[r] = MulAdd(all(strip[k * height + r]), factors, sums[r]);
            }
            WF_EACH(r, height) StoreU(sums[r], df, &c[(row + r) * n + column]);
        }
    }
}

HandWritten for_this_target() {
    return {HWY_TARGET == HWY_AVX3 ? "AVX-512" : hwy::TargetName(HWY_TARGET), ripple, mandelbrot, gaussian,
            tiled_product};
}

}  // namespace
}  // namespace wf::bench::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace wf::bench {

HWY_EXPORT(for_this_target);

const HandWritten& hand_written() {
    static const HandWritten best = HWY_DYNAMIC_DISPATCH(for_this_target)();
    return best;
}

}  // namespace wf::bench
#endif
