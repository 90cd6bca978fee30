#pragma once

#include "studio/program/program_run.hpp"
#include "ui/commands.hpp"

namespace wf::ui {

/// A run's allocations, copies and launches, in order. A click opens a launch, and goes to any row's line.
void timeline_list(studio::ProgramRun& run, CommandQueue& commands);

}  // namespace wf::ui
