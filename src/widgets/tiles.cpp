#include "widgets/tiles.hpp"

#include <algorithm>
#include <utility>

#include "widgets/widgets.hpp"

namespace wf::ui {

Rect Rect::cut_top(float height) {
    const float old = std::exchange(min.y, min.y + height);
    return {{min.x, old}, {max.x, min.y}};
}

Rect Rect::cut_bottom(float height) {
    const float old = std::exchange(max.y, max.y - height);
    return {{min.x, max.y}, {max.x, old}};
}

Rect Rect::cut_left(float width) {
    const float old = std::exchange(min.x, min.x + width);
    return {{old, min.y}, {min.x, max.y}};
}

Rect Rect::cut_right(float width) {
    const float old = std::exchange(max.x, max.x - width);
    return {{max.x, min.y}, {old, max.y}};
}

void tile(const char* id, Rect place, ImVec2 padding, const std::function<void()>& contents, ImGuiWindowFlags flags) {
    ImGui::SetCursorScreenPos(place.min);
    ImGui::PushStyleVar(ImGuiStyleVar_WindowPadding, padding);
    ImGui::BeginChild(id, {std::max(place.size().x, 1.0F), std::max(place.size().y, 1.0F)},
                      ImGuiChildFlags_AlwaysUseWindowPadding, flags);
    ImGui::PopStyleVar();
    attempt(contents);
    ImGui::EndChild();
    landmark(id);
}

void fitted_tile(const char* id, Rect& room, Edge edge, const std::function<void()>& contents) {
    const ImGuiID key = ImGui::GetID(id);
    const float wanted = ImGui::GetStateStorage()->GetFloat(key);
    const float height = std::min(wanted, std::floor(room.size().y * 0.4F));
    const ImVec2 padding(em(0.75F), em(0.4F));
    float used = 0;
    const auto measure = [&] {
        const float top = ImGui::GetCursorPosY();
        contents();
        used = ImGui::GetCursorPosY() - top;
    };
    Rect place = edge == Edge::top ? room.cut_top(height) : room.cut_bottom(height);
    // An empty tile at the bottom of the screen would lie outside it, where ImGui measures nothing.
    place.min.y = std::min(place.min.y, ImGui::GetMainViewport()->Size.y - 1);
    tile(id, place, padding, measure, height < wanted ? ImGuiWindowFlags_None : no_scrolling);
    ImGui::GetStateStorage()->SetFloat(key, used > 0 ? used - ImGui::GetStyle().ItemSpacing.y + 2 * padding.y : 0);
}

std::optional<float> splitter(const char* id, Rect place) {
    ImGui::SetCursorScreenPos(place.min);
    ImGui::InvisibleButton(id, place.size());
    landmark(id);
    const bool upright = place.size().y > place.size().x;
    const bool lit = ImGui::IsItemHovered() || ImGui::IsItemActive();
    if (lit) {
        ImGui::SetMouseCursor(upright ? ImGuiMouseCursor_ResizeEW : ImGuiMouseCursor_ResizeNS);
        ImGui::GetWindowDrawList()->AddRectFilled(place.min, place.max, colour::faded(colour::accent, 0.6F));
    }
    if (!ImGui::IsItemActive() || !ImGui::IsMouseDragging(0, 1)) return std::nullopt;
    return upright ? ImGui::GetMousePos().x : ImGui::GetMousePos().y;
}

void divider(ImVec2 from, ImVec2 to) { ImGui::GetWindowDrawList()->AddLine(from, to, colour::raised); }

}  // namespace wf::ui
