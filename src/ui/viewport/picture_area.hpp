#pragma once

#include <imgui.h>
#include "core/geometry.hpp"

namespace wf::ui {

/// The 2D view as it lies on the screen in this frame.
struct PictureArea {
    ImDrawList& draw;  ///< Clipped to the view.
    ImVec2 min;
    ImVec2 max;
    Size size;  ///< Of the picture.
    bool flip = false;
    ImVec2 origin;   ///< The picture's top left corner, on the screen.
    float zoom = 1;  ///< Screen units for each pixel.

    /// Where the kernel's point (x, y) is. Pixel (x, y) spans that and (x + 1, y + 1).
    ImVec2 to_screen(float x, float y) const {
        return {origin.x + x * zoom, origin.y + (flip ? static_cast<float>(size.height) - y : y) * zoom};
    }
};

}  // namespace wf::ui
