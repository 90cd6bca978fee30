#pragma once

#include "studio/backend_choice.hpp"
#include "studio/live/live_scene.hpp"
#include "studio/live/timings.hpp"
#include "ui/tool_list.hpp"

namespace wf::ui {

/// The back end and its path, the launch, and the times.
void status_bar(const studio::LiveScene& live, Time now, studio::BackendChoice& backend_choice, const ToolList& tools,
                const studio::Timings& timings);
/// Items that choose the back end, the path and the guards.
void backend_menu(studio::BackendChoice& backend_choice);

}  // namespace wf::ui
