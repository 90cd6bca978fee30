#include "play/test_card.hpp"

#include <algorithm>
#include <array>
#include <cmath>

#include <tbb/parallel_for.h>
#include <tbb/task_arena.h>
#include "core/pages.hpp"
#include "core/parallel.hpp"
#include "core/scalar.hpp"

namespace wf::play {
namespace {

Rgba grey_level(double fraction) {
    const auto level = static_cast<std::uint8_t>(std::lround(255 * fraction));
    return {level, level, level};
}

/// `u` and `v` run from 0 to 1 across the card; `x` and `y` are from its centre, in units of its shorter side.
Rgba card_colour(double u, double v, double x, double y) {
    constexpr std::array<Rgba, 8> bars{{{240, 240, 235},
                                        {245, 205, 50},
                                        {60, 190, 210},
                                        {60, 170, 90},
                                        {200, 70, 170},
                                        {220, 60, 50},
                                        {50, 80, 200},
                                        {25, 25, 30}}};
    // Only the disc needs its radius, which is slow to work out.
    const double radius = x * x + y * y < 0.1 ? std::hypot(x, y) : 1;
    if (radius < 0.27) return grey_level(0.5 + 0.5 * std::cos(900 * radius * radius));
    if (radius < 0.3) return {245, 130, 40};
    if (v < 0.6) return bars.at(static_cast<std::size_t>(u * bars.size()));
    if (v > 0.85) return grey_level(u);
    return grey_level(std::lround(std::floor(x * 16) + std::floor(y * 16)) % 2 == 0 ? 0.15 : 0.85);
}

}  // namespace

Image test_card(Size size) {
    Image card(size);
    const double side = std::min(size.width, size.height);
    const auto paint_row = [&](int row) {
        for (int column = 0; column < size.width; ++column) {
            const double x = column + 0.5;
            const double y = row + 0.5;
            card.at(column, row) = card_colour(x / size.width, y / size.height, (x - size.width / 2.0) / side,
                                               (y - size.height / 2.0) / side);
        }
    };
    run_side_by_side(size.height, paint_row);
    return card;
}

std::vector<std::byte> encode_pixels(const Image& image, PixelFormat format) {
    if (format == PixelFormat()) return copy_of(std::as_bytes(std::span(image.pixels)));
    const double full = full_scale(format.element);
    std::vector<std::byte> bytes(image.pixels.size() * format.bytes());
    std::byte* place = bytes.data();
    const std::size_t size = format.element_bytes();
    std::array<std::array<std::byte, sizeof(double)>, 256> encoded{};
    for (int level = 0; level < 256; ++level) store(format.element, level * full / 255, encoded[level].data());
    for (const Rgba& pixel : image.pixels) {
        std::array<int, 4> levels{pixel.r, pixel.g, pixel.b, pixel.a};
        if (format.bgr) std::swap(levels[0], levels[2]);
        if (format.channels == 1) levels[0] = (299 * pixel.r + 587 * pixel.g + 114 * pixel.b + 500) / 1000;
        for (const int level : std::span(levels).first(static_cast<std::size_t>(format.channels))) {
            for (std::size_t byte = 0; byte < size; ++byte) *place++ = encoded[level][byte];
        }
    }
    return bytes;
}

}  // namespace wf::play
