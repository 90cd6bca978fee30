#include "play/test_card.hpp"

#include <algorithm>
#include <array>
#include <cmath>

#include "core/pages.hpp"
#include "core/parallel.hpp"
#include "core/scalar.hpp"

namespace wf::play {
namespace {

Rgba grey_level(double fraction) {
    const auto level = static_cast<std::uint8_t>(std::lround(255 * fraction));
    return {level, level, level};
}

/// The four kinds of row that lie behind the disc.
struct CardRows {
    std::vector<Rgba> bars;
    std::array<std::vector<Rgba>, 2> checks;
    std::vector<Rgba> ramp;

    /// `u` runs from 0 to 1 across the card; `x` is from its centre, in units of its shorter side.
    void add_column(double u, double x) {
        constexpr std::array<Rgba, 8> colours{{{240, 240, 235},
                                               {245, 205, 50},
                                               {60, 190, 210},
                                               {60, 170, 90},
                                               {200, 70, 170},
                                               {220, 60, 50},
                                               {50, 80, 200},
                                               {25, 25, 30}}};
        bars.push_back(colours.at(static_cast<std::size_t>(u * colours.size())));
        for (const std::size_t row : {0, 1}) checks.at(row).push_back(grey_level(parity_at(x) == row ? 0.15 : 0.85));
        ramp.push_back(grey_level(u));
    }

    /// `v` and `y` are as `u` and `x`.
    const std::vector<Rgba>& at(double v, double y) const {
        if (v < 0.6) return bars;
        return v > 0.85 ? ramp : checks.at(parity_at(y));
    }

    static std::size_t parity_at(double place) { return std::lround(std::floor(place * 16)) % 2 == 0 ? 0 : 1; }
};

}  // namespace

Image test_card(Size size) {
    Image card(size);
    const double side = std::min(size.width, size.height);
    const auto from_centre = [side](int place, int extent) { return (place + 0.5 - extent / 2.0) / side; };
    CardRows rows;
    for (int column = 0; column < size.width; ++column)
        rows.add_column((column + 0.5) / size.width, from_centre(column, size.width));
    const auto paint_row = [&](int row) {
        const double y = from_centre(row, size.height);
        std::ranges::copy(rows.at((row + 0.5) / size.height, y), card.row(row).begin());
        for (int column = size.width / 2; column < size.width; ++column) {
            const double radius = std::hypot(from_centre(column, size.width), y);
            if (radius >= 0.3) break;
            card.at(column, row) = card.at(size.width - 1 - column, row) =
                radius < 0.27 ? grey_level(0.5 + 0.5 * std::cos(900 * radius * radius)) : Rgba{245, 130, 40};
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
