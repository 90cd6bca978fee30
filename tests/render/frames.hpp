#pragma once

#include <cstring>
#include <functional>
#include <random>
#include <vector>

#include "picture/frame.hpp"

namespace wf::test {

/// What a field's kernel leaves behind: `value(x, y)` as heights, and through the view's colour map.
inline Frame field_frame(Size size, const std::function<double(double, double)>& value, const View& view = {}) {
    Frame frame{{size, {}, true}, std::vector<std::byte>(4 * size.area())};
    const double shorter = std::min(size.width, size.height);
    const Colormap& map = Colormap::named(view.colormap);
    for (int y = 0; y < size.height; ++y) {
        for (int x = 0; x < size.width; ++x) {
            const double height = value((2 * x + 1 - size.width) / shorter, (size.height - 2 * y - 1) / shorter);
            const Rgba colour = map.lookup(height, view.range.value_or(Range{}));
            std::memcpy(&frame.picture[4 * frame.heights.size()], &colour, 4);
            frame.heights.push_back(static_cast<float>(height));
        }
    }
    return frame;
}

inline Frame colour_frame(Size size, const std::function<Rgba(int, int)>& colour) {
    Frame frame{{size}, std::vector<std::byte>(4 * size.area())};
    for (int i = 0; i < size.width * size.height; ++i) {
        const Rgba pixel = colour(i % size.width, i / size.width);
        std::memcpy(&frame.picture[4 * static_cast<std::size_t>(i)], &pixel, 4);
    }
    return frame;
}

/// Values inside and outside the format's range, with some NaN and infinity among reals.
inline Frame noise_frame(Size size, PixelFormat format) {
    const double full = full_scale(format.element);
    Frame frame{{size, format, false, {0, full}}};
    frame.picture.resize(frame.layout.picture_bytes());
    std::mt19937 random(7);
    for (std::size_t at = 0; at < frame.picture.size(); at += format.element_bytes()) {
        const int level = static_cast<int>(random() % 320) - 32;
        store(format.element, level * full / 255, &frame.picture[at]);
        if (level > -31 || !is_real(format.element)) continue;
        const bool nan = level == -32;
        const std::uint64_t bits = format.element == Scalar::f16   ? (nan ? 0x7E00 : 0x7C00)
                                   : format.element == Scalar::f32 ? (nan ? 0x7FC00000 : 0x7F800000)
                                                                   : std::uint64_t{nan ? 0x7FF8U : 0x7FF0U} << 48;
        std::memcpy(&frame.picture[at], &bits, format.element_bytes());
    }
    return frame;
}

/// An array in rows of `width`. What follows a short last row is set to a large number, which must not show.
inline Frame array_frame(Scalar scalar, int width, const std::vector<double>& values, Range range) {
    const Size size{width, divide_up(static_cast<int>(values.size()), width)};
    Frame frame{{.size = size, .format = {scalar, 1}, .range = range, .of_array = true}};
    if (values.size() < size.area()) frame.layout.length = values.size();
    frame.picture.resize(frame.layout.picture_bytes());
    for (std::size_t i = 0; i < size.area(); ++i)
        store(scalar, i < values.size() ? values[i] : 1e4, &frame.picture[i * bytes_of(scalar)]);
    return frame;
}

}  // namespace wf::test
