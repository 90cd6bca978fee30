#pragma once

#include <algorithm>
#include <cmath>

#include "core/geometry.hpp"

namespace wf {

/// How many times wider an overlay's borders are drawn in a 2D view of that size. A hairline is lost on a 4K projector
/// and in print, but a line wider than a picture's pixel would hide it.
inline float border_scale(Size target, double zoom) {
    return static_cast<float>(std::max(std::round(std::min(zoom, target.height / 900.0)), 1.0));
}

/// The width of a contour line in a 2D view of that size, in its pixels.
inline float line_scale(Size target) { return std::max(static_cast<float>(target.height) / 720, 1.0F); }

}  // namespace wf
