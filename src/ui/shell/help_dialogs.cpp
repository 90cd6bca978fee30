#include <algorithm>
#include <vector>

#include "ui/shell/help_dialogs.hpp"
#include "widgets/glossary.hpp"
#include "widgets/widgets.hpp"

namespace wf::ui {
namespace {

void shortcut_rows(std::string_view title, const std::vector<Shortcut>& shortcuts) {
    if (shortcuts.empty()) return;
    heading(title);
    float keys_width = em(6.75F);
    for (const Shortcut& shortcut : shortcuts) keys_width = std::max(keys_width, ImGui::CalcTextSize(shortcut.keys).x);
    const float column = ImGui::GetCursorPosX() + keys_width + em(0.75F);
    ImGui::PushStyleVarY(ImGuiStyleVar_ItemSpacing, em(0.2F));
    for (const Shortcut& shortcut : shortcuts) {
        text(shortcut.keys, colour::accent);
        ImGui::SameLine();
        ImGui::SetCursorPosX(column);
        paragraph(shortcut.action);
    }
    ImGui::PopStyleVar();
}

void shortcut_table(const ToolList& tools) {
    if (!ImGui::BeginTable("keys", 3, ImGuiTableFlags_SizingStretchSame)) return;
    ImGui::TableNextColumn();
    shortcut_rows("Time",
                  {{"Space", "Play or pause"}, {",  and  .", "One tick back or on"}, {"Home", "Back to the start"}});
    shortcut_rows("Picture", {{"1, 2, 3, 4", "2D, 3D, both, or memory"},
                              {"A, Shift+A", "Next or previous array"},
                              {"X, Shift+X", "Cross-section; pixel over time"},
                              {"R, Shift+R", "Shuffle warps and blocks; stop"},
                              {"Wheel", "Zoom"},
                              {"Drag", "Pan, or orbit in 3D"},
                              {"Right drag", "The same, in a scene that reads the mouse"},
                              {"0", "Fit the picture"},
                              {"F12", "Screenshot"},
                              {"Ctrl+click", "Type a slider's value"}});
    ImGui::TableNextColumn();
    shortcut_rows("Window", {{"G", "Gallery"},
                             {"C", "Code"},
                             {"P", "Side panel"},
                             {"Ctrl+plus, minus", "Larger or smaller text"},
                             {"T", "Light or dark theme"},
                             {"F11", "Full screen"},
                             {"Shift+F11", "Fill the next screen"},
                             {"Ctrl+Q", "Quit"}});
    for (const auto& tool : tools.all())
        if (!tool->tab()) shortcut_rows("Files and code", tool->shortcuts());
    ImGui::TableNextColumn();
    for (const auto& tool : tools.all())
        if (const std::optional<Tab> tab = tool->tab()) shortcut_rows(title_of(*tab), tool->shortcuts());
    shortcut_rows(
        "Presenting",
        {{"F5", "Start or stop"}, {"→, Page Down", "Next scene"}, {"←, Page Up", "Previous scene"}, {"Esc", "Stop"}});
    ImGui::EndTable();
}

void term_list() {
    ImGui::BeginChild("terms", {0, ImGui::GetMainViewport()->Size.y * 0.65F});
    for (const Term& term : glossary()) {
        text(term.names.front(), colour::accent);
        ImGui::SameLine(em(9.5F));
        paragraph(term.meaning);
    }
    ImGui::EndChild();
}

void end_help_dialog() {
    ImGui::Spacing();
    if (button("Close", {}, Look::primary, em(6)) || ImGui::IsKeyPressed(ImGuiKey_Escape)) ImGui::CloseCurrentPopup();
    ImGui::EndPopup();
}

}  // namespace

void help_dialogs(const ToolList& tools) {
    if (begin_dialog(keys_dialog, 74)) {
        shortcut_table(tools);
        end_help_dialog();
    }
    if (begin_dialog(terms_dialog, 48)) {
        term_list();
        end_help_dialog();
    }
}

}  // namespace wf::ui
