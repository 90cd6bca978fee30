#pragma once

#include "editor/editor_marks.hpp"
#include "studio/inspect/background_trace.hpp"

namespace wf::ui {

// For both, the followed must have a trace with steps.
/// Steps the followed's warp through the source, with its lanes and their variables.
void warp_panel(studio::ChosenThread& followed, EditorMarks& marks);
/// Returns whether one of the stepping keys was pressed.
bool read_stepping_keys(studio::ChosenThread& followed, const EditorMarks& marks);

}  // namespace wf::ui
