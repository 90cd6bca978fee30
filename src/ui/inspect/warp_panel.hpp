#pragma once

#include "studio/inspect/background_trace.hpp"
#include "ui/commands.hpp"

namespace wf::ui {

// For both, the thread must have a trace with steps.
/// Steps the thread's warp through the source, with its lanes and their variables.
void warp_panel(studio::ChosenThread& chosen, EditorMarks& marks, CommandQueue& commands);
/// Returns whether one of the stepping keys was pressed.
bool read_stepping_keys(studio::ChosenThread& chosen, const EditorMarks& marks);

}  // namespace wf::ui
