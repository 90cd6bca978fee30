#pragma once

#include <functional>
#include <string>

#include "core/geometry.hpp"

namespace wf::ui {

/// A mark on the picture that can be dragged, in the 2D view and in the 3D view.
struct Handle {
    std::string name;                 ///< Unique. Its landmarks are `handle/NAME` and `3D handle/NAME`.
    std::string label;                ///< Drawn beside it, unless it is empty.
    Point at;                         ///< In the kernel's pixels, as `PictureArea::to_screen` takes them.
    std::function<void(Point)> move;  ///< Called as it is dragged, with a point within the picture.
    bool joined = false;              ///< A line leads to it from the handle before it.
};

}  // namespace wf::ui
