#pragma once

#include "render/height_axis.hpp"
#include "render/label_batch.hpp"
#include "render/surface_space.hpp"

namespace wf::render {

/// Each range is in the order of the world's coordinate.
struct Axes {
    Axes(const Layout& layout, const View& view, const HeightAxis& heights);

    Axis across;
    Axis down;
    Axis up;
};

/// Puts the ticks on the two edges nearest the camera, and the height scale on the leftmost corner.
void mark_axes(LabelBatch& labels, const Axes& axes, const SurfaceSpace& space, Backdrop backdrop);

}  // namespace wf::render
