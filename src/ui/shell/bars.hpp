#pragma once

#include <optional>

#include "studio/files/preferences.hpp"
#include "studio/studio.hpp"
#include "ui/toolbox.hpp"
#include "widgets/tiles.hpp"

namespace wf::ui {

/// What the menus, the top bar's buttons and their keys ask of the window as a whole.
enum class Command {
    gallery,
    screenshot,
    quit,
    reset_view,
    larger_text,
    smaller_text,
    full_screen,
    present,
    present_folder,
    show_keys,
    show_terms,
};

/// The menus, the scene's title, and the buttons that choose what the window shows.
std::optional<Command> top_bar(Rect place, studio::Studio& studio, Desk& desk, const Toolbox& tools,
                               studio::Preferences& preferences);
/// The keys of those items, which work while the bar is hidden too.
std::optional<Command> read_window_keys(View& view, Desk& desk);

/// The tabs, and the panel of the chosen one. `scene_tab` draws the window's own.
void side_panel(Rect place, Desk& desk, const Toolbox& tools, const std::function<void()>& scene_tab);

}  // namespace wf::ui
