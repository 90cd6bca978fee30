#include "widgets/combo.hpp"

#include <array>

#include "widgets/theme.hpp"

namespace wf::ui {

bool begin_combo(const std::string& id, const std::string& preview) {
    ImDrawList& draw = *ImGui::GetWindowDrawList();
    const ImVec2 corner = ImGui::GetCursorScreenPos();
    const float half = ImGui::GetFrameHeight() / 2;
    const ImVec2 centre(corner.x + ImGui::CalcItemWidth() - half, corner.y + half);
    const bool open =
        ImGui::BeginCombo(id.c_str(), preview.c_str(), ImGuiComboFlags_NoArrowButton | ImGuiComboFlags_HeightLarge);
    const float arm = em(0.25F);
    const std::array<ImVec2, 3> chevron{
        {{centre.x - arm, centre.y - arm / 2}, {centre.x, centre.y + arm / 2}, {centre.x + arm, centre.y - arm / 2}}};
    draw.AddPolyline(chevron.data(), chevron.size(), ImGui::GetColorU32(colour::muted), 0, em() / 10);
    return open;
}

}  // namespace wf::ui
