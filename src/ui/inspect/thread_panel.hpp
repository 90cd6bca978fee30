#pragma once

#include "studio/inspect/background_trace.hpp"
#include "ui/commands.hpp"

namespace wf::ui {

/// Who wrote the pixel, its index arithmetic, and its path through the source. The thread must have a trace.
void thread_panel(const studio::ChosenThread& chosen, CommandQueue& commands);
/// For each line of the scene, what the thread last worked out there, up to and with that step.
std::map<int, std::string> line_values(const inspect::ThreadPath& path, std::size_t step);

}  // namespace wf::ui
