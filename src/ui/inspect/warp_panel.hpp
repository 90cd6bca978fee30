#pragma once

#include "studio/inspect/tracer.hpp"
#include "ui/marks.hpp"

namespace wf::ui {

// For both, the story must have a trace with steps.
/// Steps the story's warp through the source, with its lanes and their variables.
void warp_panel(studio::PixelStory& story, EditorMarks& marks);
/// Returns whether one of the stepping keys was pressed.
bool read_stepping_keys(studio::PixelStory& story, const EditorMarks& marks);

}  // namespace wf::ui
