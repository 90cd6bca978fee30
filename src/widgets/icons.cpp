#include "widgets/widgets.hpp"

namespace wf::ui {

// Drawn rather than typed, because the fonts lack half of them.
bool icon_button(const char* name, Icon icon, std::string_view help, Look look) {
    const bool clicked =
        button((std::string("##") + name).c_str(), help, look, em(look == Look::primary ? 2.4F : 1.75F));
    const ImVec2 min = ImGui::GetItemRectMin();
    const ImVec2 max = ImGui::GetItemRectMax();
    const float unit = em(0.375F);
    const float facing = icon == Icon::restart || icon == Icon::step_back ? -1.0F : 1.0F;
    const auto at = [&](float x, float y) {
        return ImVec2(std::round((min.x + max.x) / 2 + facing * x * unit), std::round((min.y + max.y) / 2 + y * unit));
    };
    const ImU32 ink = ImGui::GetColorU32(look == Look::primary ? colour::on_accent : colour::text);
    ImDrawList& draw = *ImGui::GetWindowDrawList();
    const auto bar = [&](float from, float to, float half) { draw.AddRectFilled(at(from, -half), at(to, half), ink); };
    // Anti-aliasing needs the corners clockwise, whichever way it faces.
    const auto arrow = [&](float from, float to, float half) {
        draw.AddTriangleFilled(at(from, -half * facing), at(to, 0), at(from, half * facing), ink);
    };
    switch (icon) {
    case Icon::play: arrow(-0.7F, 1, 1); break;
    case Icon::pause:
        bar(-0.85F, -0.3F, 1);
        bar(0.3F, 0.85F, 1);
        break;
    case Icon::step:
    case Icon::step_back:
        bar(-0.85F, -0.5F, 0.85F);
        arrow(-0.15F, 1.1F, 0.85F);
        break;
    case Icon::restart:
        arrow(-1.3F, -0.15F, 0.85F);
        arrow(-0.15F, 1, 0.85F);
        bar(1, 1.35F, 0.85F);
        break;
    case Icon::up:
    case Icon::down: {
        const float tip = icon == Icon::down ? 0.42F : -0.42F;
        for (const ImVec2 point : {at(-0.85F, -tip), at(0, tip), at(0.85F, -tip)}) draw.PathLineTo(point);
        draw.PathStroke(ink, ImDrawFlags_None, em(0.125F));
        break;
    }
    }
    return clicked;
}

}  // namespace wf::ui
