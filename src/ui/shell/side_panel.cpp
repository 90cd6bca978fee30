#include <fmt/format.h>

#include <string>
#include <vector>

#include "ui/shell/side_panel.hpp"
#include "widgets/widgets.hpp"

namespace wf::ui {
namespace {

struct SideTab {
    Tab id;
    std::string badge;

    const char* title() const { return title_of(id); }
    float width() const { return ImGui::CalcTextSize(title()).x; }
};

void draw_side_tab(const SideTab& tab, float spare, Tab& current) {
    if (ImGui::InvisibleButton(tab.title(), {tab.width() + spare, ImGui::GetContentRegionAvail().y})) current = tab.id;
    const bool chosen = current == tab.id;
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
    draw.AddCircleFilled(centre, em(0.47F), colour::error);
    draw.AddText({std::round(centre.x - extent.x / 2), std::round(centre.y - extent.y / 2)}, colour::on_accent,
                 tab.badge.c_str());
}

void draw_side_tabs(Tab& current, const ToolList& tools) {
    std::vector<SideTab> tabs{{Tab::scene, {}}};
    for (const auto& tool : tools.all()) {
        const int badge = tool->badge();
        if (tool->tab()) tabs.push_back({*tool->tab(), badge > 9 ? "9+" : badge > 0 ? std::to_string(badge) : ""});
    }
    float spare = ImGui::GetContentRegionAvail().x;
    for (const SideTab& tab : tabs) spare -= tab.width();
    for (const SideTab& tab : tabs) {
        draw_side_tab(tab, spare / static_cast<float>(tabs.size()), current);
        ImGui::SameLine(0, 0);
    }
}

}  // namespace

void side_panel(Rect place, Tab& chosen, const ToolList& tools, const std::function<void()>& scene_tab) {
    tile("tabs", place.cut_top(em(2.25F)), {}, [&] { draw_side_tabs(chosen, tools); });
    divider(place.min, {place.max.x, place.min.y});
    // A tile for each tab, so that each keeps its own scroll position.
    const auto contents = [&] {
        if (chosen == Tab::scene) scene_tab();
        tools.each([&](Tool& tool) {
            if (tool.tab() == chosen) tool.side_panel();
        });
    };
    tile(fmt::format("panel/{}", title_of(chosen)).c_str(), place, {em(0.75F), em(0.7F)}, contents,
         ImGuiWindowFlags_None);
}

}  // namespace wf::ui
