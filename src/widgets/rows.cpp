#include <fmt/format.h>
#include <imgui.h>
#include <imgui_stdlib.h>

#include <algorithm>
#include <cmath>

#include "widgets/combo.hpp"
#include "widgets/labels.hpp"
#include "widgets/widgets.hpp"

namespace wf::ui {
namespace {

std::string hidden(const char* label) { return fmt::format("##{}", landmark_name(label)); }

/// The entries of an open list. Gives the index that was clicked.
std::optional<int> pick_from(const char* label, std::span<const std::string> options, std::string_view current) {
    std::optional<int> picked;
    for (std::size_t i = 0; i < options.size(); ++i) {
        if (ImGui::Selectable(options[i].c_str(), options[i] == current)) picked = static_cast<int>(i);
        landmark(fmt::format("{}/{}", landmark_name(label), options[i]));
    }
    return picked;
}

}  // namespace

void row(std::string_view label, std::string_view help) {
    label = shown_part(label);
    const float left = ImGui::GetCursorPosX();
    const float column = std::min(std::round(ImGui::GetContentRegionAvail().x * 0.42F), em(10));
    ImGui::AlignTextToFramePadding();
    text(label, colour::muted);
    if (help.empty()) {
        explain(label);
    } else {
        titled_tooltip(label, help);
    }
    // A long label keeps its line, and the item goes under it.
    if (width_of(label) + em(0.25F) <= column) ImGui::SameLine();
    ImGui::SetCursorPosX(left + column);
    ImGui::SetNextItemWidth(-FLT_MIN);
}

void value_row(std::string_view label, std::string_view value, std::string_view help) {
    ImGui::PushStyleVarY(ImGuiStyleVar_FramePadding, 0);
    row(label, help);
    paragraph(value);
    ImGui::PopStyleVar();
    landmark(landmark_name(label), value);
}

bool switch_row(const char* label, bool& value, std::string_view help) {
    row(label, help);
    const ImVec2 at = ImGui::GetCursorScreenPos();
    const float height = ImGui::GetFrameHeight();
    const bool clicked = ImGui::InvisibleButton(label, {em(2.1F), height});
    if (clicked) value = !value;
    landmark(landmark_name(label), value ? "on" : "off");

    const float radius = em(0.55F);
    const float middle = at.y + height / 2;
    ImDrawList& draw = *ImGui::GetWindowDrawList();
    draw.AddRectFilled({at.x, middle - radius}, {at.x + em(2.1F), middle + radius},
                       ImGui::GetColorU32(value ? colour::accent : colour::line), radius);
    draw.AddCircleFilled({value ? at.x + em(2.1F) - radius : at.x + radius, middle}, radius * 0.72F,
                         ImGui::GetColorU32(value ? colour::on_accent : colour::muted));
    return clicked;
}

bool slider(const char* id, double& value, double low, double high, const char* format, ImGuiSliderFlags flags) {
    const bool logarithmic = (flags & ImGuiSliderFlags_Logarithmic) != 0 && low > 0 && value > 0;
    const double fraction = logarithmic ? std::log(value / low) / std::log(high / low) : (value - low) / (high - low);
    const ImVec2 min = ImGui::GetCursorScreenPos();
    const ImVec2 max(min.x + ImGui::CalcItemWidth(), min.y + ImGui::GetFrameHeight());
    const float edge = std::lerp(min.x, max.x, fraction > 0 ? static_cast<float>(std::min(fraction, 1.0)) : 0.0F);

    // A filled track in place of ImGui's grab, which would hide the number.
    ImDrawList& draw = *ImGui::GetWindowDrawList();
    const float rounding = ImGui::GetStyle().FrameRounding;
    draw.AddRectFilled(min, max, ImGui::GetColorU32(colour::raised), rounding);
    draw.PushClipRect(min, {edge, max.y}, true);
    draw.AddRectFilled(min, max, ImGui::GetColorU32(colour::faded(colour::accent, 0.38F)), rounding);
    draw.PopClipRect();
    for (const ImGuiCol part : {ImGuiCol_FrameBg, ImGuiCol_SliderGrab, ImGuiCol_SliderGrabActive}) {
        ImGui::PushStyleColor(part, 0U);
    }
    for (const ImGuiCol part : {ImGuiCol_FrameBgHovered, ImGuiCol_FrameBgActive}) {
        ImGui::PushStyleColor(part, colour::faded(colour::text, 0.07F));
    }
    ImGui::PushStyleVar(ImGuiStyleVar_GrabMinSize, 1);
    const bool changed =
        ImGui::SliderScalar(hidden(id).c_str(), ImGuiDataType_Double, &value, &low, &high, format, flags);
    ImGui::PopStyleVar();
    ImGui::PopStyleColor(5);
    landmark(landmark_name(id), fmt::format("{:g}", value));
    return changed;
}

bool slider(const char* id, float& value, float low, float high, const char* format, ImGuiSliderFlags flags) {
    double wide = value;
    if (!slider(id, wide, low, high, format, flags)) return false;
    value = static_cast<float>(wide);
    return true;
}

bool slider_row(const char* label, float& value, float low, float high, const char* format, ImGuiSliderFlags flags) {
    row(label);
    return slider(label, value, low, high, format, flags);
}

bool slider_row(const char* label, int& value, int low, int high, const char* format) {
    std::string real_format = format;
    if (const std::size_t at = real_format.find("%d"); at != std::string::npos) real_format.replace(at, 2, "%.0f");
    row(label);
    double wide = value;
    if (!slider(label, wide, low, high, real_format.c_str(), ImGuiSliderFlags_AlwaysClamp)) return false;
    value = static_cast<int>(std::lround(wide));
    return true;
}

bool choice_row(const char* label, int& chosen, std::span<const std::string> options, std::string_view help) {
    row(label, help);
    const bool known = chosen >= 0 && static_cast<std::size_t>(chosen) < options.size();
    const std::string current = known ? options[chosen] : "";
    std::optional<int> picked;
    if (begin_combo(hidden(label), current)) {
        picked = pick_from(label, options, current);
        ImGui::EndCombo();
    }
    landmark(landmark_name(label), current);
    if (!picked || *picked == chosen) return false;
    chosen = *picked;
    return true;
}

std::optional<std::string> field_row(const char* label, std::string value, std::span<const std::string> presets,
                                     std::string_view help) {
    row(label, help);
    if (!presets.empty()) ImGui::SetNextItemWidth(-ImGui::GetFrameHeight() - em(0.125F));
    ImGui::InputText(hidden(label).c_str(), &value, ImGuiInputTextFlags_AutoSelectAll);
    landmark(landmark_name(label), value);
    std::optional<std::string> entered;
    if (ImGui::IsItemDeactivatedAfterEdit()) entered = value;
    if (presets.empty()) return entered;

    ImGui::SameLine(0, em(0.125F));
    const std::string list = fmt::format("##{} list", landmark_name(label));
    ImGui::SetNextItemWidth(ImGui::GetFrameHeight());
    if (begin_combo(list, {})) {
        if (const auto picked = pick_from(label, presets, value)) entered = presets[*picked];
        ImGui::EndCombo();
    }
    landmark(landmark_name(list));
    return entered;
}

}  // namespace wf::ui
