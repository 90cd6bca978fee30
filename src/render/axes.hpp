#pragma once

#include <string>

#include "render/height_axis.hpp"
#include "render/label_batch.hpp"
#include "render/surface_space.hpp"

namespace wf::render {

struct Axis {
    std::string title;  ///< Empty if the axis is not drawn.
    Range range;        ///< The values at its two ends, in the order of the world's coordinate.
    double step;        ///< Between ticks, which lie on its multiples.

    /// From -1 at the first end to 1 at the other.
    float position(double value) const {
        return static_cast<float>(2 * (value - range.low) / (range.high - range.low) - 1);
    }
};

/// A field is labelled with the x and y of its formula, any other picture in pixels, and an array by its indices.
struct Axes {
    Axes(const Layout& layout, const View& view, const HeightAxis& heights);

    Axis across;
    Axis down;
    Axis up;
};

/// Puts the ticks on the two edges nearest the camera, and the height scale on the leftmost corner.
void mark_axes(LabelBatch& labels, const Axes& axes, const SurfaceSpace& space);

}  // namespace wf::render
