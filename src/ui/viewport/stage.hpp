#pragma once

#include <imgui.h>

#include <optional>
#include <string>

#include "core/geometry.hpp"

// What the 2D, 3D and memory views have in common.
namespace wf::ui {

/// Framebuffer pixels for each of ImGui's units.
float pixel_density();
Size in_pixels(ImVec2 size);

/// Fills `size`, and says why there is nothing else.
void draw_placeholder(ImVec2 size, const char* words);

/// In a lower corner of the view, out of the pointer's way. A row of its own would be empty most of the time.
void draw_readout(const std::string& words, bool left_is_taken);

struct Pointer {
    std::optional<Point> at;  ///< In the view's pixels, while it is over the view.
    Point drag;
    float wheel = 0;
    bool clicked = false;
};

/// Makes the view an item of that size, and a landmark.
Pointer read_pointer(const char* name, ImVec2 size, bool scene_reads_mouse = false);

}  // namespace wf::ui
