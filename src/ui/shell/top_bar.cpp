#include <fmt/format.h>

#include <array>
#include <cmath>

#include "ui/keys.hpp"
#include "ui/shell/help_dialogs.hpp"
#include "ui/shell/presentation.hpp"
#include "ui/shell/status_bar.hpp"
#include "ui/shell/top_bar.hpp"
#include "widgets/widgets.hpp"

namespace wf::ui {
namespace {

struct KeyBinding {
    MenuCommand command;
    const char* label;
    const char* shown_keys = nullptr;
    ImGuiKeyChord keys = 0;
};

constexpr std::array key_bindings{
    KeyBinding{MenuCommand::gallery, "Gallery…", "G", ImGuiKey_G},
    KeyBinding{MenuCommand::screenshot, "Screenshot", "F12", ImGuiKey_F12},
    KeyBinding{MenuCommand::quit, "Quit", "Ctrl+Q", ImGuiMod_Ctrl | ImGuiKey_Q},
    KeyBinding{MenuCommand::reset_view, "Fit the picture", "0", ImGuiKey_0},
    KeyBinding{MenuCommand::larger_text, "Larger text", "Ctrl++", ImGuiMod_Ctrl | ImGuiKey_Equal},
    KeyBinding{MenuCommand::smaller_text, "Smaller text", "Ctrl+-", ImGuiMod_Ctrl | ImGuiKey_Minus},
    KeyBinding{MenuCommand::full_screen, "Full screen", "F11", ImGuiKey_F11},
    KeyBinding{MenuCommand::next_screen, "Next screen", "Shift+F11", ImGuiMod_Shift | ImGuiKey_F11},
    KeyBinding{MenuCommand::switch_theme, "Light theme", "T", ImGuiKey_T},
    KeyBinding{MenuCommand::present, "Present from here", "F5", ImGuiKey_F5},
    KeyBinding{MenuCommand::present_folder, "Present a folder…"},
    KeyBinding{MenuCommand::show_keys, keys_dialog, "F1", ImGuiKey_F1},
    KeyBinding{MenuCommand::show_terms, terms_dialog},
};

void command_item(MenuCommand command, bool checked, CommandQueue& commands) {
    const KeyBinding& binding = *std::ranges::find(key_bindings, command, &KeyBinding::command);
    if (menu_item(binding.label, binding.shown_keys, checked)) commands.send(command);
}

void command_items(std::initializer_list<MenuCommand> items, CommandQueue& commands) {
    for (const MenuCommand command : items) command_item(command, false, commands);
}

void panel_place_menu(studio::PanelPlace& chosen) {
    if (!begin_menu("Panel's place")) return;
    // In the order of PanelPlace.
    constexpr std::array labels{"Automatic##Panel's place/automatic", "On the right", "Under the code",
                                "Under the picture"};
    for (std::size_t index = 0; index < labels.size(); ++index) {
        const auto place = static_cast<studio::PanelPlace>(index);
        if (menu_item(labels.at(index), nullptr, place == chosen)) chosen = place;
        tooltip("While the code is open too. In a lesson, the panel is always on the right.");
    }
    ImGui::EndMenu();
    landmark("Panel's place");
}

void screen_menu(const Window& window, std::string& chosen) {
    if (!begin_menu("Screen to fill")) return;
    const std::vector<Screen> screens = window.screens();
    const bool plugged_in = std::ranges::count(screens, chosen, &Screen::name) > 0;
    if (menu_item(window.knows_its_screen() ? "The window's own##Screen/" : "The first##Screen/", nullptr, !plugged_in))
        chosen.clear();
    for (const Screen& screen : screens) {
        const std::string label = fmt::format("{0}, {1}##Screen/{0}", screen.name, to_string(screen.size));
        if (menu_item(label.c_str(), nullptr, screen.name == chosen)) chosen = screen.name;
    }
    ImGui::EndMenu();
}

void draw_menus(studio::BackendChoice& backend_choice, const ToolList& tools, const Window& window,
                studio::Preferences& preferences, CommandQueue& commands) {
    if (begin_menu("File")) {
        command_items({MenuCommand::gallery}, commands);
        tools.each(&Tool::file_menu);
        ImGui::Separator();
        command_items({MenuCommand::screenshot, MenuCommand::quit}, commands);
        ImGui::EndMenu();
    }
    if (begin_menu("View")) {
        command_items({MenuCommand::reset_view, MenuCommand::larger_text, MenuCommand::smaller_text}, commands);
        command_item(MenuCommand::switch_theme, preferences.theme == Theme::light, commands);
        panel_place_menu(preferences.panel_place);
        ImGui::Separator();
        command_items({MenuCommand::full_screen, MenuCommand::present, MenuCommand::present_folder}, commands);
        screen_menu(window, preferences.screen);
        ImGui::EndMenu();
    }
    if (begin_menu("Run")) {
        backend_menu(backend_choice);
        ImGui::EndMenu();
    }
    if (begin_menu("Help")) {
        command_items({MenuCommand::show_keys, MenuCommand::show_terms}, commands);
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

void layout_buttons(View& view, bool has_views, WindowState& state, CommandQueue& commands) {
    int mode = static_cast<int>(view.mode);
    if (has_views) {
        if (segmented("mode", mode, {"2D", "3D", "Both", "Memory"}, em(14.5F))) view.mode = static_cast<ViewMode>(mode);
    } else if (int grid = view.mode == ViewMode::memory ? 1 : 0; segmented("mode", grid, {"Text", "Grid"}, em(14.5F))) {
        view.mode = grid == 1 ? ViewMode::memory : ViewMode::flat;
    }
    const auto toggle = [](const char* label, const char* help, bool& on, float gap) {
        ImGui::SameLine(0, gap);
        if (button(label, help, on ? Look::selected : Look::quiet, em(3.5F))) on = !on;
    };
    toggle("Code", "Show the scene's source (C)", state.code_open, em(1));
    toggle("Panel", "Show the side panel (P)", state.side_open, em(0.25F));
    ImGui::SameLine(0, em(1));
    if (button("Present", "Full screen with large text (F5)", Look::plain, em(4.75F)))
        commands.send(MenuCommand::present);
}

}  // namespace

void top_bar(Rect place, studio::Studio& studio, WindowState& state, const ToolList& tools, const Window& window,
             studio::Preferences& preferences, CommandQueue& commands) {
    const float margin = std::floor((place.size().y - ImGui::GetFrameHeight()) / 2);
    draw_logo(place.cut_left(em(2.1F)));

    Rect menus = place.cut_left(em(12.5F));
    menus.cut_top(margin);
    const auto menu_row = [&] {
        if (!ImGui::BeginMenuBar()) return;
        draw_menus(studio.backend_choice, tools, window, preferences, commands);
        ImGui::EndMenuBar();
    };
    tile("menus", menus, {}, menu_row, no_scrolling | ImGuiWindowFlags_MenuBar);
    const studio::ShownFrame& shown = studio.live.shown();
    tile("layout buttons", place.cut_right(em(29.3F)), {0, margin},
         [&] { layout_buttons(studio.document.view, !shown.prints_only(), state, commands); });
    place.cut_right(em(0.75F));
    tile("scene title", place, {em(0.5F), margin}, [&] {
        const char* const label = place.size().x > em(20) ? "▦  Gallery##Gallery" : "▦##Gallery";
        if (button(label, "The gallery of built-in scenes (G)")) commands.send(MenuCommand::gallery);
        ImGui::SameLine(0, em(0.75F));
        const auto& program = studio.live.program();
        title_line(program ? &program->scene : nullptr, studio.document.source(), ImGui::GetContentRegionAvail().x);
    });
}

void read_window_keys(View& view, WindowState& state, CommandQueue& commands) {
    if (pressed(ImGuiKey_1)) view.mode = ViewMode::flat;
    if (pressed(ImGuiKey_2)) view.mode = ViewMode::surface;
    if (pressed(ImGuiKey_3)) view.mode = ViewMode::both;
    if (pressed(ImGuiKey_4) || pressed(ImGuiKey_M)) view.mode = ViewMode::memory;
    if (pressed(ImGuiKey_C)) state.code_open = !state.code_open;
    if (pressed(ImGuiKey_P)) state.side_open = !state.side_open;
    if (pressed(ImGuiMod_Ctrl | ImGuiKey_KeypadAdd)) commands.send(MenuCommand::larger_text);
    if (pressed(ImGuiMod_Ctrl | ImGuiKey_KeypadSubtract)) commands.send(MenuCommand::smaller_text);
    for (const KeyBinding& binding : key_bindings) {
        if (binding.keys != 0 && pressed(binding.keys)) commands.send(binding.command);
    }
}

}  // namespace wf::ui
