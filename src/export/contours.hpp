#pragma once

#include "picture/values.hpp"

namespace wf::output {

/// The 2D view's contour lines with no GL, as `shaders/contours.glsl` draws them.
class Contours {
  public:
    /// The frame must outlive it, and a field's must hold its heights.
    Contours(const Frame& frame, const View& view) : frame_(frame), levels_(frame.layout, view) {}

    /// (x, y) counts the kernel's pixels, each of which spans `zoom` of the output's. `width` is in the output's.
    Rgba over(Rgba colour, double x, double y, double zoom, float width) const;

  private:
    const Frame& frame_;
    ContourLevels levels_;
};

}  // namespace wf::output
