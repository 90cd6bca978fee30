#pragma once

#include "editor/editor_marks.hpp"
#include "studio/inspect/background_trace.hpp"

namespace wf::ui {

/// Who wrote the pixel, its index arithmetic, and its path through the source. The followed must have a trace.
void thread_panel(const studio::ChosenThread& followed, EditorMarks& marks);
/// For each line of the scene, what the thread last worked out there, up to and with that step.
std::map<int, std::string> line_values(const inspect::ThreadPath& path, std::size_t step);

}  // namespace wf::ui
