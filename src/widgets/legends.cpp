#include <algorithm>
#include <cmath>

#include "widgets/labels.hpp"
#include "widgets/widgets.hpp"

namespace wf::ui {

void draw_colour_bar(const Colormap& map, ImVec2 min, ImVec2 max) {
    constexpr int steps = 32;
    const auto edge = [&](int step) { return std::round(std::lerp(min.x, max.x, static_cast<float>(step) / steps)); };
    const auto shade = [&](int step) { return to_colour(map.lookup(step, {0, steps})); };
    for (int i = 0; i < steps; ++i) {
        ImGui::GetWindowDrawList()->AddRectFilledMultiColor({edge(i), min.y}, {edge(i + 1), max.y}, shade(i),
                                                            shade(i + 1), shade(i + 1), shade(i));
    }
}

void legend(const Colormap& map, std::string_view low, std::string_view high, std::string_view title, float width) {
    const float gap = em(0.4F);
    const float right = ImGui::GetCursorScreenPos().x + (width > 0 ? width : ImGui::GetContentRegionAvail().x);
    ImGui::BeginGroup();
    if (!title.empty()) {
        text(title);
        explain(title);
        // In a narrow panel the title takes a line of its own.
        if (right - ImGui::GetItemRectMax().x > width_of(low) + width_of(high) + em(6)) ImGui::SameLine(0, 2 * gap);
    }
    text(low, colour::muted);
    const float top = ImGui::GetItemRectMin().y;
    ImGui::SameLine(0, gap);
    const float left = ImGui::GetCursorScreenPos().x;
    const float bar = std::max(right - left - gap - width_of(high), em(2));
    draw_colour_bar(map, {left, top + em(0.15F)}, {left + bar, top + ImGui::GetTextLineHeight() - em(0.1F)});
    ImGui::SameLine(0, bar + 2 * gap);
    text(high, colour::muted);
    ImGui::EndGroup();
}

void swatch(ImU32 colour, std::string_view meaning) {
    ImGui::BeginGroup();
    const float left = ImGui::GetCursorScreenPos().x;
    ImGui::Dummy({em(0.8F), 0});
    ImGui::SameLine(0, em(0.35F));
    text(meaning, colour::muted);
    const float top = ImGui::GetItemRectMin().y + (ImGui::GetTextLineHeight() - em(0.8F)) / 2;
    ImGui::GetWindowDrawList()->AddRectFilled({left, top}, {left + em(0.8F), top + em(0.8F)}, colour, em(0.15F));
    ImGui::EndGroup();
    explain(meaning);
}

}  // namespace wf::ui
