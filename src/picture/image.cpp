#include "picture/image.hpp"

#include <algorithm>
#include <array>
#include <cmath>

namespace wf {
namespace {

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
