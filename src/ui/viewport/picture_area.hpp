#pragma once

#include <imgui.h>
#include <algorithm>
#include <cmath>
#include "core/geometry.hpp"

namespace wf::ui {

/// Columns `left` up to `right`, in rows `top` up to `bottom`, as the kernel counts them.
struct CellRange {
    int left = 0;
    int top = 0;
    int right = 0;
    int bottom = 0;

    bool operator==(const CellRange&) const = default;
};

/// The 2D view as it lies on the screen in this frame.
struct PictureArea {
    ImDrawList& draw;  ///< Clipped to the view.
    ImVec2 min;
    ImVec2 max;
    Size size;  ///< Of the picture.
    bool flip = false;
    ImVec2 origin;            ///< The picture's top left corner, on the screen.
    float zoom = 1;           ///< Screen units for each pixel.
    float number_height = 0;  ///< How much of the middle of each cell its number takes; 0 if none is shown.

    /// Where the kernel's point (x, y) is. Pixel (x, y) spans that and (x + 1, y + 1).
    ImVec2 to_screen(float x, float y) const {
        return {origin.x + x * zoom, origin.y + (flip ? static_cast<float>(size.height) - y : y) * zoom};
    }

    /// The pixels of which any part is in the view.
    CellRange visible() const {
        const auto within = [](float place, int side) {
            return static_cast<int>(std::clamp(place, 0.0F, static_cast<float>(side)));
        };
        const int above = within((min.y - origin.y) / zoom, size.height);
        const int below = within(std::ceil((max.y - origin.y) / zoom), size.height);
        return {within((min.x - origin.x) / zoom, size.width), flip ? size.height - below : above,
                within(std::ceil((max.x - origin.x) / zoom), size.width), flip ? size.height - above : below};
    }
};

}  // namespace wf::ui
