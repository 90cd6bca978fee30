#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cmath>

#include "ui/scene_tab/panels.hpp"
#include "widgets/widgets.hpp"

namespace wf::ui {
namespace {

bool edit_colour(const scene::Control& control, scene::Value& value) {
    const double span = control.range.high - control.range.low;
    std::array<float, 3> rgb{};
    for (std::size_t i = 0; i < rgb.size(); ++i) rgb[i] = static_cast<float>((value[i] - control.range.low) / span);
    if (ImGui::ColorButton("##colour", {rgb[0], rgb[1], rgb[2], 1},
                           ImGuiColorEditFlags_NoTooltip | ImGuiColorEditFlags_NoDragDrop,
                           {ImGui::GetContentRegionAvail().x, ImGui::GetFrameHeight()})) {
        ImGui::OpenPopup("picker");
    }
    landmark(control.name, to_string(control, value));
    if (!ImGui::BeginPopup("picker")) return false;
    ImGui::SetNextItemWidth(em(14));
    const bool changed = ImGui::ColorPicker3(
        "##picker", rgb.data(),
        ImGuiColorEditFlags_NoSidePreview | ImGuiColorEditFlags_DisplayHex | ImGuiColorEditFlags_NoSmallPreview);
    landmark("colour picker");
    ImGui::EndPopup();
    for (std::size_t i = 0; changed && i < rgb.size(); ++i) {
        value[i] = std::round((control.range.low + rgb[i] * span) * 1000) / 1000;
    }
    return changed;
}

bool edit_numbers(const scene::Control& control, scene::Value& value) {
    const Range range = control.range;
    const bool wide = range.low > 0 && range.high >= 100 * range.low;
    // Three figures would leave a narrow range far from zero with only a few positions.
    const double reach = std::max(std::abs(range.low), std::abs(range.high));
    const int figures =
        std::clamp(static_cast<int>(std::ceil(std::log10(reach / (range.high - range.low)) + 2.5)), 3, 9);
    const bool whole = !is_real(control.type) || (reach >= 1000 && !wide && range.high - range.low >= 500);
    const std::string format = whole ? "%.0f" : fmt::format("%.{}g", reach >= 1000 ? figures + 2 : figures);

    const float gap = em(0.2F);
    const auto count = static_cast<float>(value.size());
    const float width = (ImGui::GetContentRegionAvail().x - gap * (count - 1)) / count;
    bool changed = false;
    for (std::size_t i = 0; i < value.size(); ++i) {
        if (i > 0) ImGui::SameLine(0, gap);
        ImGui::SetNextItemWidth(width);
        const std::string name = value.size() == 1 ? control.name : fmt::format("{}.{}", control.name, "xyzw"[i]);
        double number = value[i];
        const bool moved = slider(name.c_str(), number, range.low, range.high, format.c_str(),
                                  wide ? ImGuiSliderFlags_Logarithmic : 0);
        if (!moved || !std::isfinite(number)) continue;
        value[i] = number;
        changed = true;
    }
    return changed;
}

void control_row(const scene::Control& control, scene::Settings& settings) {
    scene::Value value = scene::value_of(control, settings);
    const bool assumed = control.origin == Origin::guessed;
    const std::string help =
        fmt::format("{}{}{}Ctrl+click a slider to type a value.", control.help, control.help.empty() ? "" : "\n",
                    assumed ? "Nothing in the file gives it a value, so it starts at a guess.\n" : "");
    bool changed = false;
    ImGui::PushID(control.name.c_str());
    if (control.type == Scalar::boolean && value.size() == 1) {
        bool on = value[0] != 0;
        changed = switch_row(control.name.c_str(), on, control.help);
        value[0] = on ? 1 : 0;
    } else {
        row(control.name, control.colour ? control.help : help);
        changed = control.colour ? edit_colour(control, value) : edit_numbers(control, value);
    }
    ImGui::PopID();
    if (changed) scene::set_value(settings, control, value);
}

}  // namespace

void controls_panel(const scene::Scene& scene, scene::Settings& settings) {
    if (scene.controls.empty()) return;
    const auto moved = [&](const scene::Control& control) {
        return scene::value_of(control, settings) != control.initial;
    };
    if (heading("Controls", std::ranges::any_of(scene.controls, moved) ? "Reset##Reset controls" : nullptr)) {
        settings.values.clear();
    }
    for (const scene::Control& control : scene.controls) control_row(control, settings);
}

}  // namespace wf::ui
