#pragma once

#include <functional>
#include "ui/tool_list.hpp"
#include "widgets/tiles.hpp"

namespace wf::ui {

/// The tabs, and the panel of the chosen one. `scene_tab` draws the one that belongs to no tool.
void side_panel(Rect place, Tab& chosen, const ToolList& tools, const std::function<void()>& scene_tab);

}  // namespace wf::ui
