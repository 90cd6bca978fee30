#pragma once

#include "studio/inspect/tracer.hpp"
#include "ui/marks.hpp"

namespace wf::ui {

/// Who wrote the pixel, its index arithmetic, and its path through the source. The story must have a trace.
void thread_panel(const studio::PixelStory& story, EditorMarks& marks);

}  // namespace wf::ui
