#include "ui/viewport/handles.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <vector>

#include "widgets/widgets.hpp"

namespace wf::ui {
namespace {

constexpr float pin_head_level = 1.12F;

/// Outlined, so that it shows on any colour of the picture.
void draw_handle_line(ImVec2 from, ImVec2 to) {
    ImDrawList& draw = *ImGui::GetWindowDrawList();
    draw.AddLine(from, to, colour::faded(colour::picture_shade, 0.7F), em(0.24F));
    draw.AddLine(from, to, colour::picture_ink, em(0.1F));
}

void draw_handle_dot(ImVec2 at, float radius, ImU32 fill) {
    ImDrawList& draw = *ImGui::GetWindowDrawList();
    draw.AddCircleFilled(at, radius + em(0.2F), colour::faded(colour::picture_shade, 0.85F));
    draw.AddCircleFilled(at, radius + em(0.1F), colour::picture_ink);
    draw.AddCircleFilled(at, radius, fill);
}

/// Above it and to its right, as far as the view has room.
void draw_handle_label(const std::string& label, ImVec2 at, ImVec2 view_min, ImVec2 view_max) {
    const Font font(Face::medium);
    const ImVec2 extent = ImGui::CalcTextSize(label.c_str());
    const ImVec2 size(extent.x + em(0.7F), extent.y + em(0.1F));
    const float gap = em(0.5F);
    const ImVec2 min(std::round(at.x + gap + size.x > view_max.x ? at.x - gap - size.x : at.x + gap),
                     std::round(at.y - gap - size.y < view_min.y ? at.y + gap : at.y - gap - size.y));
    ImDrawList& draw = *ImGui::GetWindowDrawList();
    draw.AddRectFilled(min, {min.x + size.x, min.y + size.y}, colour::faded(colour::picture_shade, 0.9F), em(0.3F));
    draw.AddText({min.x + em(0.35F), min.y}, colour::picture_ink, label.c_str());
}

/// The surface's level at a point, if the picture has heights there.
std::optional<float> level_under_pin(const studio::ShownFrame& shown, Range heights, Point point) {
    const Size size = shown.picture->layout().size;
    if (!shown.heights) return std::nullopt;
    const auto within = [](float place, int side) {
        return static_cast<int>(std::clamp(place, 0.0F, static_cast<float>(side - 1)));
    };
    const auto height = shown.picture->read_pixel(within(point.x, size.width), within(point.y, size.height)).height;
    const double level = height ? (*height - heights.low) / (heights.high - heights.low) : NAN;
    return std::isfinite(level) ? std::optional(static_cast<float>(std::clamp(level, 0.0, 1.0))) : std::nullopt;
}

}  // namespace

bool Handles::held() const { return grip_ && grip_->frame + 1 >= ImGui::GetFrameCount(); }

void Handles::draw(const PictureArea& area, const ToolList& tools, bool labelled) {
    const auto point_under = [&](ImVec2 place) {
        const float down = (place.y - area.origin.y) / area.zoom;
        return Point{(place.x - area.origin.x) / area.zoom,
                     area.flip ? static_cast<float>(area.size.height) - down : down};
    };
    draw({.kind = "handle",
          .min = area.min,
          .max = area.max,
          .picture = area.size,
          .labelled = labelled,
          .head = [&](Point point) { return area.to_screen(point.x, point.y); },
          .point_under = point_under},
         tools);
}

void Handles::draw(const SurfaceArea& area, const studio::ShownFrame& shown, Range heights, const ToolList& tools) {
    draw(
        {.kind = "3D handle",
         .min = area.min,
         .max = area.max,
         .picture = area.size,
         .head = [&](Point point) { return area.to_screen(point, pin_head_level); },
         .foot = [&](Point point) { return area.to_screen(point, level_under_pin(shown, heights, point).value_or(0)); },
         .point_under = [&](ImVec2 place) { return area.point_under(place, pin_head_level); }},
        tools);
}

void Handles::draw(const Projection& view, const ToolList& tools) {
    std::vector<Handle> handles;
    tools.each([&](Tool& tool) { std::ranges::move(tool.handles(), std::back_inserter(handles)); });
    const auto landmark_of = [&](const Handle& handle) { return fmt::format("{}/{}", view.kind, handle.name); };
    const ImVec2 pointer = ImGui::GetMousePos();
    const bool down = ImGui::IsMouseDown(ImGuiMouseButton_Left);
    const bool pressed = ImGui::IsMouseClicked(ImGuiMouseButton_Left);
    if (!held()) grip_.reset();

    // The nearest within reach, or the one that is being dragged.
    Handle* active = nullptr;
    const bool free = (pressed || !down) && ImGui::IsWindowHovered(ImGuiHoveredFlags_AllowWhenBlockedByActiveItem) &&
                      ImGui::IsMouseHoveringRect(view.min, view.max);
    float nearest = em(0.9F);
    for (Handle& handle : handles) {
        const std::optional<ImVec2> head = view.head(handle.at);
        const float distance = head ? std::hypot(head->x - pointer.x, head->y - pointer.y) : FLT_MAX;
        if (free ? distance > nearest : !grip_ || grip_->landmark != landmark_of(handle)) continue;
        active = &handle;
        nearest = distance;
        if (free && pressed && head) grip_ = {landmark_of(handle), {head->x - pointer.x, head->y - pointer.y}};
    }
    if (active != nullptr) ImGui::SetMouseCursor(ImGuiMouseCursor_ResizeAll);
    if (active != nullptr && grip_ && down) {
        grip_->frame = ImGui::GetFrameCount();
        const auto point = view.point_under({pointer.x + grip_->offset.x, pointer.y + grip_->offset.y});
        if (point && ImGui::IsMousePosValid() && ImGui::IsMouseDragging(ImGuiMouseButton_Left, 1)) {
            active->at = {std::clamp(point->x, 0.0F, static_cast<float>(view.picture.width)),
                          std::clamp(point->y, 0.0F, static_cast<float>(view.picture.height))};
            attempt([&] { active->move(active->at); });
        }
    }

    ImGui::GetWindowDrawList()->PushClipRect(view.min, view.max, true);
    std::optional<ImVec2> before;
    for (const Handle& handle : handles) {
        const std::optional<ImVec2> head = view.head(handle.at);
        if (handle.joined && before && head) draw_handle_line(*before, *head);
        before = head;
        const std::optional<ImVec2> foot = view.foot ? view.foot(handle.at) : std::nullopt;
        if (!head || !foot) continue;
        draw_handle_line(*head, *foot);
        draw_handle_dot(*foot, em(0.05F), colour::picture_ink);
    }
    for (const Handle& handle : handles) {
        const std::optional<ImVec2> head = view.head(handle.at);
        if (!head) continue;
        draw_handle_dot(*head, em(&handle == active ? 0.42F : 0.3F), colour::accent);
        if (view.labelled && !handle.label.empty()) draw_handle_label(handle.label, *head, view.min, view.max);
        landmark_at(landmark_of(handle), {head->x - em(0.5F), head->y - em(0.5F)}, {em(), em()},
                    fmt::format("{:.1f},{:.1f}", handle.at.x, handle.at.y));
    }
    ImGui::GetWindowDrawList()->PopClipRect();
}

}  // namespace wf::ui
