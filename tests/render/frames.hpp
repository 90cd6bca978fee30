#pragma once

#include <cstring>
#include <functional>
#include <random>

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

/// Values inside and outside the format's range, with some NaN and infinity among floats.
inline Frame noise_frame(Size size, PixelFormat format) {
    const bool floats = format.element == Scalar::f32;
    Frame frame{{size, format, false, {0, floats ? 1.0 : 255.0}}};
    frame.picture.resize(frame.layout.picture_bytes());
    std::mt19937 random(7);
    for (std::size_t at = 0; at < frame.picture.size(); at += format.element_bytes()) {
        const int level = static_cast<int>(random() % 320) - 32;
        const float fraction = level == -32 ? NAN : level == -31 ? INFINITY : static_cast<float>(level) / 255;
        std::memcpy(&frame.picture[at], floats ? static_cast<const void*>(&fraction) : &level, format.element_bytes());
    }
    return frame;
}

}  // namespace wf::test
