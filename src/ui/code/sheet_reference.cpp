#include "ui/code/sheet_reference.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <utility>

#include "reader/formula/vocabulary.hpp"
#include "widgets/widgets.hpp"

namespace wf::ui {
namespace {

void kinds_of_line() {
    constexpr std::pair<const char*, const char*> kinds[] = {
        {"k = 20 [0..40]", "A slider. So is any name that has no line."},
        {"p = (0.3, -0.2)", "A point to drag on the picture."},
        {"d = dist(p)", "A definition. Click its name to see it alone."},
        {"wave(u) = sin(k u - 4t)", "A function of your own."},
        {"wave(d) + wave(r)", "The last line is the value that is drawn."}};
    if (!ImGui::BeginTable("lines", 2, ImGuiTableFlags_SizingFixedFit)) return;
    for (const auto& [example, meaning] : kinds) {
        ImGui::TableNextColumn();
        {
            const Font font(Face::mono);
            text(example);
        }
        ImGui::TableNextColumn();
        text(meaning, colour::muted);
    }
    ImGui::EndTable();
}

}  // namespace

std::string sheet_reference() {
    const ImVec2 screen = ImGui::GetMainViewport()->Size;
    const float width = std::min(em(40), screen.x - em(2));
    // Beside the sheet, so that what is inserted can be seen.
    const float left = ImGui::GetWindowPos().x + ImGui::GetWindowWidth() + em(0.5F);
    ImGui::SetNextWindowPos({std::min(left, screen.x - width - em(1)), em(3)});
    ImGui::SetNextWindowSizeConstraints({width, 0}, {width, screen.y - em(5)});
    if (!ImGui::BeginPopup(sheet_reference_popup)) return {};
    std::string chosen;
    const auto entry = [](const std::string& label, std::string_view meaning) {
        ImGui::TableNextColumn();
        const Font font(Face::mono, 0.95F);
        const bool clicked = ImGui::Selectable(label.c_str());
        landmark("reference/" + label);
        titled_tooltip(label, meaning);
        return clicked;
    };
    heading("Lines");
    kinds_of_line();
    caption("Write 2x or 2 pi r to multiply, ^ for a power, a < b ? c : d to choose, and # before a comment.");
    heading("Names");
    caption("Point at one for its meaning, and click to insert it.");
    if (ImGui::BeginTable("names", std::max(1, static_cast<int>(width / em(7.5F))))) {
        for (const reader::FormulaVariable& variable : reader::formula_variables()) {
            if (entry(std::string(variable.name), variable.meaning)) chosen = variable.name;
        }
        ImGui::EndTable();
    }
    heading("Functions");
    if (ImGui::BeginTable("functions", std::max(1, static_cast<int>(width / em(13))))) {
        for (const reader::FormulaFunction& function : reader::formula_functions()) {
            if (entry(fmt::format("{}({})", function.name, function.parameters), function.meaning))
                chosen = fmt::format("{}(", function.name);
        }
        ImGui::EndTable();
    }
    if (ImGui::IsKeyPressed(ImGuiKey_Escape, false)) ImGui::CloseCurrentPopup();
    ImGui::EndPopup();
    return chosen;
}

}  // namespace wf::ui
