#pragma once

#include <functional>
#include "ui/tool_list.hpp"
#include "widgets/tiles.hpp"

namespace wf::ui {

/// The tabs, and the panel of the chosen one. `scene_tab` draws the one that belongs to no tool. A panel that `folds`
/// has a button for that beside its tabs.
void side_panel(Rect place, bool folds, WindowState& state, const ToolList& tools,
                const std::function<void()>& scene_tab);

}  // namespace wf::ui
