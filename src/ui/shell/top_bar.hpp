#pragma once

#include "studio/files/preferences.hpp"
#include "studio/studio.hpp"
#include "ui/shell/window.hpp"
#include "ui/tool_list.hpp"
#include "widgets/tiles.hpp"

namespace wf::ui {

/// The menus, the scene's title, and the buttons that choose what the window shows.
void top_bar(Rect place, studio::Studio& studio, WindowState& state, const ToolList& tools, const Window& window,
             studio::Preferences& preferences, CommandQueue& commands);
/// The keys of those items, which work while the bar is hidden too.
void read_window_keys(View& view, WindowState& state, CommandQueue& commands);

}  // namespace wf::ui
