#include <fmt/format.h>

#include <string>
#include <vector>

#include "ui/shell/panes.hpp"
#include "ui/shell/side_panel.hpp"
#include "widgets/widgets.hpp"

namespace wf::ui {
namespace {

struct SideTab {
    Tab id;
    std::string badge;
    bool has_error = false;

    const char* title() const { return title_of(id); }
    float width() const { return ImGui::CalcTextSize(title()).x; }
};

void draw_side_tab(const SideTab& tab, float spare, WindowState& state) {
    if (ImGui::InvisibleButton(tab.title(), {tab.width() + spare, ImGui::GetContentRegionAvail().y})) {
        state.tab = tab.id;
        state.side_folded = false;
    }
    const bool chosen = state.showing(tab.id);
    landmark(fmt::format("tab/{}", tab.title()), chosen ? "on" : "off");
    const ImVec2 min = ImGui::GetItemRectMin();
    const ImVec2 max = ImGui::GetItemRectMax();
    const ImVec2 at(std::round(min.x + spare / 2), std::round((min.y + max.y - ImGui::GetTextLineHeight()) / 2));
    ImDrawList& draw = *ImGui::GetWindowDrawList();
    draw.AddText(at, chosen || ImGui::IsItemHovered() ? colour::text : colour::muted, tab.title());
    if (chosen) draw.AddRectFilled({min.x, max.y - em(0.125F)}, max, colour::accent);
    if (tab.badge.empty()) return;

    // In the gap after the title, so that no tab moves when it appears.
    const ImVec2 centre(at.x + tab.width() + em(0.5F), at.y + em(0.1F));
    const Font font(Face::medium, 0.75F);
    const ImVec2 extent = ImGui::CalcTextSize(tab.badge.c_str());
    draw.AddCircleFilled(centre, em(0.47F), tab.has_error ? colour::error : colour::warning);
    draw.AddText({std::round(centre.x - extent.x / 2), std::round(centre.y - extent.y / 2)}, colour::on_accent,
                 tab.badge.c_str());
}

void draw_side_tabs(WindowState& state, const ToolList& tools) {
    std::vector<SideTab> tabs{{Tab::scene, {}}};
    for (const auto& tool : tools.all()) {
        const int badge = tool->badge();
        if (tool->tab())
            tabs.push_back({*tool->tab(),
                            badge > 9   ? "9+"
                            : badge > 0 ? std::to_string(badge)
                                        : "",
                            tool->has_error()});
    }
    float spare = ImGui::GetContentRegionAvail().x;
    for (const SideTab& tab : tabs) spare -= tab.width();
    for (const SideTab& tab : tabs) {
        draw_side_tab(tab, spare / static_cast<float>(tabs.size()), state);
        ImGui::SameLine(0, 0);
    }
}

void fold_button(bool& folded) {
    if (icon_button("Fold the panel", folded ? Icon::up : Icon::down,
                    folded ? "Unfold the panel" : "Fold the panel down to its tabs"))
        folded = !folded;
}

}  // namespace

void side_panel(Rect place, bool folds, WindowState& state, const ToolList& tools,
                const std::function<void()>& scene_tab) {
    const Tab& chosen = state.tab;
    const auto of_chosen_tool = [&](void (Tool::*part)()) {
        tools.each([&](Tool& tool) {
            if (tool.tab() == chosen) (tool.*part)();
        });
    };
    Rect tabs = place.cut_top(em(tab_row_height));
    const ImVec2 centred(em(0.25F), std::floor((tabs.size().y - ImGui::GetFrameHeight()) / 2));
    if (folds) tile("fold", tabs.cut_right(em(2.25F)), centred, [&] { fold_button(state.side_folded); });
    const bool switch_beside = tabs.size().x >= em(33);
    if (switch_beside) {
        const Rect beside = tabs.cut_right(em(13));
        if (!state.side_folded) tile("page switch", beside, centred, [&] { of_chosen_tool(&Tool::page_switch); });
        tabs.max.x = std::min(tabs.max.x, tabs.min.x + em(26));
    }
    tile("tabs", tabs, {}, [&] { draw_side_tabs(state, tools); });
    if (state.side_folded) return;
    divider(place.min, {place.max.x, place.min.y});
    // A tile for each tab, so that each keeps its own scroll position.
    const auto contents = [&] {
        if (chosen == Tab::scene) scene_tab();
        if (!switch_beside) of_chosen_tool(&Tool::page_switch);
        of_chosen_tool(&Tool::side_panel);
    };
    tile(fmt::format("panel/{}", title_of(chosen)).c_str(), place, {em(0.75F), em(0.7F)}, contents,
         ImGuiWindowFlags_None);
}

}  // namespace wf::ui
