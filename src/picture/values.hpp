#pragma once

#include <array>

#include "picture/frame.hpp"
#include "picture/placement.hpp"

// The numbers behind a picture's colours, which contour lines and plots are made of.
namespace wf {

/// Red, green, blue and luma in their own units; a picture with one value a pixel has it in all four.
using PixelValues = std::array<double, 4>;

/// As `heights_at` in `shaders/picture.glsl`. NaN for a cell with no data. A field's frame must hold its heights.
PixelValues values_at(const Frame& frame, Pixel pixel);
/// What the colour map spans, or else a colour channel.
Range colour_range(const Layout& layout, const View& view);

/// Where the contour lines lie: at `first`, and at every whole number of steps above and below it.
struct ContourLevels {
    ContourLevels(const Layout& layout, const View& view);

    double step;
    double first;
    int channel;  ///< Of the 2D view, as an index into PixelValues. The 3D view's lines follow its heights.
};

}  // namespace wf
