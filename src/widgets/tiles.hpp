#pragma once

#include <imgui.h>

#include <functional>
#include <optional>

// Panels are tiles of one borderless window, placed by rectangle, so that they can never overlap.
namespace wf::ui {

struct Rect {
    ImVec2 min;
    ImVec2 max;

    ImVec2 size() const { return {max.x - min.x, max.y - min.y}; }
    // Each cuts a strip off this rectangle, and returns the strip.
    Rect cut_top(float height);
    Rect cut_bottom(float height);
    Rect cut_left(float width);
    Rect cut_right(float width);
};

inline constexpr ImGuiWindowFlags no_scrolling = ImGuiWindowFlags_NoScrollbar | ImGuiWindowFlags_NoScrollWithMouse;

void tile(const char* id, Rect place, ImVec2 padding, const std::function<void()>& contents,
          ImGuiWindowFlags flags = no_scrolling);

enum class Edge { top, bottom };

/// A strip along one edge of `room`, as tall as its contents were in the last frame. An empty one takes no room.
void fitted_tile(const char* id, Rect& room, Edge edge, const std::function<void()>& contents);

/// A line, upright or level, that can be dragged across itself. Gives the new x or y, while it is.
std::optional<float> splitter(const char* id, Rect place);

/// A hairline between two points.
void divider(ImVec2 from, ImVec2 to);

}  // namespace wf::ui
