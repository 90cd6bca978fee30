#include "picture/image.hpp"

#include <fmt/format.h>
#include <png.h>
#include <turbojpeg.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <memory>

#include "core/error.hpp"
#include "core/files.hpp"

namespace wf {
namespace {

constexpr std::size_t max_image_file_bytes = std::size_t{1} << 30;

Image decode_png(std::string_view bytes) {
    png_image png{};
    png.version = PNG_IMAGE_VERSION;
    const std::unique_ptr<png_image, decltype(&png_image_free)> release(&png, png_image_free);
    if (png_image_begin_read_from_memory(&png, bytes.data(), bytes.size()) == 0) throw Error(png.message);
    const Size size{static_cast<int>(png.width), static_cast<int>(png.height)};
    check_size(size);
    png.format = PNG_FORMAT_RGBA;
    png.flags |= PNG_IMAGE_FLAG_16BIT_sRGB;  // Otherwise 16-bit files with no gamma chunk come out washed out.
    Image image(size);
    if (png_image_finish_read(&png, nullptr, image.pixels.data(), 0, nullptr) == 0) throw Error(png.message);
    return image;
}

Image decode_jpeg(std::string_view bytes) {
    const std::unique_ptr<void, decltype(&tj3Destroy)> jpeg(tj3Init(TJINIT_DECOMPRESS), tj3Destroy);
    const auto* data = reinterpret_cast<const unsigned char*>(bytes.data());
    if (tj3DecompressHeader(jpeg.get(), data, bytes.size()) != 0) throw Error(tj3GetErrorStr(jpeg.get()));
    const Size size{tj3Get(jpeg.get(), TJPARAM_JPEGWIDTH), tj3Get(jpeg.get(), TJPARAM_JPEGHEIGHT)};
    check_size(size);
    Image image(size);
    auto* pixels = reinterpret_cast<unsigned char*>(image.pixels.data());
    if (tj3Decompress8(jpeg.get(), data, bytes.size(), pixels, 0, TJPF_RGBA) != 0)
        throw Error(tj3GetErrorStr(jpeg.get()));
    return image;
}

/// Resamples each row to `width` and transposes, so that two passes resize both ways.
Image resample_transposed(const Image& image, int width) {
    const float step = static_cast<float>(image.size.width) / static_cast<float>(width);
    const float radius = std::max(step, 1.0F);
    Image result({image.size.height, width});
    for (int y = 0; y < image.size.height; ++y) {
        for (int x = 0; x < width; ++x) {
            const float centre = (static_cast<float>(x) + 0.5F) * step - 0.5F;
            const int last = std::min(static_cast<int>(centre + radius), image.size.width - 1);
            std::array<float, 4> sum{};
            float total = 0;
            for (int i = std::max(static_cast<int>(std::ceil(centre - radius)), 0); i <= last; ++i) {
                const float weight = radius - std::abs(static_cast<float>(i) - centre);
                const Rgba pixel = image.at(i, y);
                const std::array levels{pixel.r, pixel.g, pixel.b, pixel.a};
                for (std::size_t c = 0; c < sum.size(); ++c) sum[c] += weight * static_cast<float>(levels[c]);
                total += weight;
            }
            const auto level = [&](int c) { return static_cast<std::uint8_t>(std::lrint(sum[c] / total)); };
            result.at(y, x) = {level(0), level(1), level(2), level(3)};
        }
    }
    return result;
}

}  // namespace

Image decode_image(std::string_view bytes) {
    if (bytes.starts_with("\x89PNG")) return decode_png(bytes);
    if (bytes.starts_with("\xFF\xD8")) return decode_jpeg(bytes);
    throw Error("It is neither a PNG nor a JPEG.");
}

Image read_image(const std::filesystem::path& path) {
    const std::string bytes = read_file(path, max_image_file_bytes);
    try {
        return decode_image(bytes);
    } catch (const Error& error) {
        throw Error(fmt::format("Cannot read the picture {}: {}", path.string(), error.what()));
    }
}

Image resized(const Image& image, Size size) {
    if (image.size == size) return image;
    return resample_transposed(resample_transposed(image, size.width), size.height);
}

Image joined(const Image& first, const Image& second, Joining joining) {
    const int left = joining == Joining::across ? first.size.width : 0;
    const int top = joining == Joining::down ? first.size.height : 0;
    Image whole(
        {std::max(first.size.width, left + second.size.width), std::max(first.size.height, top + second.size.height)});
    const auto place = [&](const Image& part, int x, int y) {
        for (int row = 0; row < part.size.height; ++row) {
            std::copy_n(&part.at(0, row), part.size.width, &whole.at(x, y + row));
        }
    };
    place(first, 0, 0);
    place(second, left, top);
    return whole;
}

}  // namespace wf
