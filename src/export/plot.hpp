#pragma once

#include "export/canvas.hpp"
#include "picture/plots.hpp"

namespace wf::output {

/// Fills the box with the plot, its title and its axes, in text of `em` pixels.
void draw_plot(Image& image, Box box, const Plot& plot, float em, Backdrop backdrop);

/// Marks the view's cross-section and its watched pixel on a 2D view that fills the box.
void mark_plotted(Image& image, Box box, const Placement& placement, const Layout& layout, const View& view);

}  // namespace wf::output
