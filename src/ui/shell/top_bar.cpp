#include <array>
#include <cmath>

#include "ui/panels/panels.hpp"
#include "ui/shell/bars.hpp"
#include "ui/shell/presentation.hpp"
#include "widgets/widgets.hpp"

namespace wf::ui {
namespace {

struct KeyBinding {
    Command command;
    const char* label;
    const char* shown_keys = nullptr;
    ImGuiKeyChord keys = 0;
};

constexpr std::array key_bindings{
    KeyBinding{Command::gallery, "Gallery…", "G", ImGuiKey_G},
    KeyBinding{Command::screenshot, "Screenshot", "F12", ImGuiKey_F12},
    KeyBinding{Command::quit, "Quit", "Ctrl+Q", ImGuiMod_Ctrl | ImGuiKey_Q},
    KeyBinding{Command::reset_view, "Fit the picture", "0", ImGuiKey_0},
    KeyBinding{Command::larger_text, "Larger text", "Ctrl++", ImGuiMod_Ctrl | ImGuiKey_Equal},
    KeyBinding{Command::smaller_text, "Smaller text", "Ctrl+-", ImGuiMod_Ctrl | ImGuiKey_Minus},
    KeyBinding{Command::full_screen, "Full screen", "F11", ImGuiKey_F11},
    KeyBinding{Command::present, "Present from here", "F5", ImGuiKey_F5},
    KeyBinding{Command::present_folder, "Present a folder…"},
    KeyBinding{Command::show_keys, keys_dialog, "F1", ImGuiKey_F1},
    KeyBinding{Command::show_terms, terms_dialog},
};

void command_items(std::initializer_list<Command> commands, std::optional<Command>& chosen) {
    for (const Command command : commands) {
        const KeyBinding& binding = *std::ranges::find(key_bindings, command, &KeyBinding::command);
        if (menu_item(binding.label, binding.shown_keys)) chosen = command;
    }
}

void draw_menus(studio::BackendChoice& backend_choice, const Toolbox& tools, bool& panel_under_code,
                std::optional<Command>& chosen) {
    if (begin_menu("File")) {
        command_items({Command::gallery}, chosen);
        tools.each(&Tool::file_menu);
        ImGui::Separator();
        command_items({Command::screenshot, Command::quit}, chosen);
        ImGui::EndMenu();
    }
    if (begin_menu("View")) {
        command_items({Command::reset_view, Command::larger_text, Command::smaller_text, Command::full_screen}, chosen);
        if (menu_item("Panel under the code", nullptr, panel_under_code)) panel_under_code = !panel_under_code;
        tooltip("When both are open in a window too narrow for three columns. A lesson keeps its three.");
        ImGui::Separator();
        command_items({Command::present, Command::present_folder}, chosen);
        ImGui::EndMenu();
    }
    if (begin_menu("Run")) {
        backend_menu(backend_choice);
        ImGui::EndMenu();
    }
    if (begin_menu("Help")) {
        command_items({Command::show_keys, Command::show_terms}, chosen);
        ImGui::EndMenu();
    }
}

/// A small grid of threads with a wave running through it.
void draw_logo(Rect place) {
    constexpr int cells = 4;
    const float pitch = em(0.3F);
    const ImVec2 corner(place.min.x + em(0.75F), std::round(place.min.y + (place.size().y - cells * pitch) / 2));
    for (int y = 0; y < cells; ++y) {
        for (int x = 0; x < cells; ++x) {
            const float wave = 0.62F + 0.38F * std::cos(1.25F * static_cast<float>(x + y - 3));
            const ImVec2 min(corner.x + x * pitch, corner.y + y * pitch);
            ImGui::GetWindowDrawList()->AddRectFilled(min, {min.x + pitch - em(0.06F), min.y + pitch - em(0.06F)},
                                                      colour::faded(colour::accent, wave));
        }
    }
}

void layout_buttons(View& view, Desk& desk, std::optional<Command>& chosen) {
    int mode = static_cast<int>(view.mode);
    segmented("mode", mode, {"2D", "3D", "Both"}, em(8.5F));
    view.mode = static_cast<ViewMode>(mode);
    const auto toggle = [](const char* label, const char* help, bool& on, float gap) {
        ImGui::SameLine(0, gap);
        if (button(label, help, on ? Look::selected : Look::quiet, em(3.5F))) on = !on;
    };
    toggle("Code", "Show the scene's source (C)", desk.code_open, em(1));
    toggle("Panel", "Show the side panel (P)", desk.side_open, em(0.25F));
    ImGui::SameLine(0, em(1));
    if (button("Present", "Full screen with large text (F5)", Look::plain, em(4.75F))) chosen = Command::present;
}

}  // namespace

std::optional<Command> top_bar(Rect place, studio::Studio& studio, Desk& desk, const Toolbox& tools,
                               studio::Preferences& preferences) {
    std::optional<Command> chosen;
    const float margin = std::floor((place.size().y - ImGui::GetFrameHeight()) / 2);
    draw_logo(place.cut_left(em(2.1F)));

    Rect menus = place.cut_left(em(12.5F));
    menus.cut_top(margin);
    const auto menu_row = [&] {
        if (!ImGui::BeginMenuBar()) return;
        draw_menus(studio.backend_choice, tools, preferences.panel_under_code, chosen);
        ImGui::EndMenuBar();
    };
    tile("menus", menus, {}, menu_row, no_scrolling | ImGuiWindowFlags_MenuBar);
    tile("layout buttons", place.cut_right(em(23.3F)), {0, margin},
         [&] { layout_buttons(studio.document.view, desk, chosen); });
    place.cut_right(em(0.75F));
    tile("scene title", place, {em(0.5F), margin}, [&] {
        const char* const label = place.size().x > em(20) ? "▦  Gallery##Gallery" : "▦##Gallery";
        if (button(label, "The gallery of built-in scenes (G)")) chosen = Command::gallery;
        ImGui::SameLine(0, em(0.75F));
        const auto& program = studio.live.program();
        title_line(program ? &program->scene : nullptr, studio.document.source(), ImGui::GetContentRegionAvail().x);
    });
    return chosen;
}

std::optional<Command> read_window_keys(View& view, Desk& desk) {
    if (pressed(ImGuiKey_1)) view.mode = ViewMode::flat;
    if (pressed(ImGuiKey_2)) view.mode = ViewMode::surface;
    if (pressed(ImGuiKey_3)) view.mode = ViewMode::both;
    if (pressed(ImGuiKey_C)) desk.code_open = !desk.code_open;
    if (pressed(ImGuiKey_P)) desk.side_open = !desk.side_open;
    if (pressed(ImGuiMod_Ctrl | ImGuiKey_KeypadAdd)) return Command::larger_text;
    if (pressed(ImGuiMod_Ctrl | ImGuiKey_KeypadSubtract)) return Command::smaller_text;
    for (const KeyBinding& binding : key_bindings) {
        if (binding.keys != 0 && pressed(binding.keys)) return binding.command;
    }
    return std::nullopt;
}

}  // namespace wf::ui
