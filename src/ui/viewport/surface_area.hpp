#pragma once

#include <imgui.h>

#include <optional>

#include "core/geometry.hpp"
#include "render/surface_space.hpp"

namespace wf::ui {

/// The 3D view as it lies on the screen in this frame. A level runs from 0 at the height axis's low end to 1 at its
/// top.
struct SurfaceArea {
    ImVec2 min;
    ImVec2 max;
    Size size;  ///< Of the picture.
    bool flip = false;
    render::SurfaceSpace space;

    /// Where the kernel's point is at that level. Nothing if it is behind the camera.
    std::optional<ImVec2> to_screen(Point point, float level) const;
    /// The kernel's point at that level that lies under a place on the screen. It may be outside the picture. Nothing
    /// if the line of sight does not meet the level.
    std::optional<Point> point_under(ImVec2 place, float level) const;
};

}  // namespace wf::ui
