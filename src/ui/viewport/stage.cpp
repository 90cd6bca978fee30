#include "ui/viewport/stage.hpp"

#include <algorithm>
#include <cmath>

#include "widgets/widgets.hpp"

namespace wf::ui {

float pixel_density() { return ImGui::GetIO().DisplayFramebufferScale.x; }

Size in_pixels(ImVec2 size) {
    const auto side = [](float units) { return std::max(static_cast<int>(std::lround(units * pixel_density())), 1); };
    return {side(size.x), side(size.y)};
}

void draw_placeholder(ImVec2 size, const char* words) {
    ImGui::Dummy(size);
    landmark("no picture", words);
    const ImVec2 min = ImGui::GetItemRectMin();
    const ImVec2 extent = ImGui::CalcTextSize(words);
    ImDrawList& draw = *ImGui::GetWindowDrawList();
    draw.AddRectFilled(min, ImGui::GetItemRectMax(), colour::canvas);
    draw.AddText({std::round(min.x + (size.x - extent.x) / 2), std::round(min.y + (size.y - extent.y) / 2)},
                 colour::muted, words);
}

void draw_readout(const std::string& words, bool left_is_taken) {
    const Font font(Face::mono);
    const ImVec2 extent = ImGui::CalcTextSize(words.c_str());
    const ImVec2 size(extent.x + em(1), extent.y + em(0.5F));
    const ImVec2 viewport = ImGui::GetWindowPos();
    ImVec2 min(viewport.x + em(0.4F), viewport.y + ImGui::GetWindowHeight() - size.y - em(0.4F));
    if (const ImVec2 pointer = ImGui::GetMousePos();
        left_is_taken || (pointer.x < min.x + size.x + em(2) && pointer.y > min.y - em(2))) {
        min.x = viewport.x + ImGui::GetWindowWidth() - size.x - em(0.4F);
    }
    ImDrawList& draw = *ImGui::GetWindowDrawList();
    draw.AddRectFilled(min, {min.x + size.x, min.y + size.y}, colour::faded(colour::panel, 0.9F), em(0.3F));
    draw.AddText({min.x + em(0.5F), min.y + em(0.25F)}, colour::text, words.c_str());
    landmark_at("pixel", min, size, words);
}

Pointer read_pointer(const char* name, ImVec2 size, bool scene_reads_mouse) {
    const ImGuiIO& io = ImGui::GetIO();
    const bool released = ImGui::InvisibleButton(name, {std::max(size.x, 1.0F), std::max(size.y, 1.0F)},
                                                 ImGuiButtonFlags_MouseButtonMask_);
    landmark(name);
    Pointer pointer;
    const ImVec2 corner = ImGui::GetItemRectMin();
    const float density = pixel_density();
    if (ImGui::IsItemHovered()) {
        pointer.at = {(io.MousePos.x - corner.x) * density + 0.5F, (io.MousePos.y - corner.y) * density + 0.5F};
        pointer.wheel = io.MouseWheel;
    }
    const float slack = em(0.25F);
    pointer.clicked = released && io.MouseReleased[0] && io.MouseDragMaxDistanceSqr[0] < slack * slack;
    const bool dragging =
        (!scene_reads_mouse && ImGui::IsMouseDragging(0, slack)) || io.MouseDown[1] || io.MouseDown[2];
    if (ImGui::IsItemActive() && !ImGui::IsItemActivated() && dragging) {
        pointer.drag = {io.MouseDelta.x * density, io.MouseDelta.y * density};
    }
    return pointer;
}

}  // namespace wf::ui
