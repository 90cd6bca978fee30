#pragma once

#include <cstdint>
#include <vector>

#include "core/geometry.hpp"
#include "picture/colormap.hpp"

namespace wf {

/// Lines between neighbouring pixels whose region ids differ. They keep their width at any zoom, and fade out where
/// they would lie only a few screen pixels apart, so single threads appear by themselves once zoomed in.
struct OverlayBorders {
    std::vector<std::uint32_t> regions;  ///< One id for each pixel of the layer.
    Rgba colour{255, 255, 255, 200};
    float width = 1;  ///< In screen pixels.
};

/// What is drawn over a picture. Its pixel (x, y) is the kernel's, so it flips with the picture.
struct OverlayLayer {
    static constexpr int max_borders = 3;
    static constexpr float hatch_gain = 12;
    static constexpr float hatch_spacing = 16;  ///< In screen pixels, along a row of the 2D view.

    /// May be larger than the picture, to show spare threads past its last column and row.
    Size size;
    std::vector<Rgba> tint;               ///< Blended by its alpha, not premultiplied. Empty for none.
    std::vector<OverlayBorders> borders;  ///< Drawn in order, over the tint.
    /// Thin diagonal lines show the tint at `hatch_gain` times its alpha. So a faint tint marks an area clearly, and
    /// leaves the picture to be seen between them.
    bool hatched = false;
};

/// How many pixels lie between a pixel and the next border on each side.
struct BorderDistances {
    static constexpr std::uint8_t far = 255;

    std::uint8_t left = far;
    std::uint8_t right = far;
    std::uint8_t up = far;
    std::uint8_t down = far;
};

/// With these, one look-up finds the nearest lines at any zoom. The layer's own edge is no border.
std::vector<BorderDistances> border_distances(const OverlayBorders& borders, Size size);

}  // namespace wf
