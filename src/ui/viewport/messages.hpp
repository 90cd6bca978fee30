#pragma once

#include "studio/live/live_scene.hpp"
#include "ui/commands.hpp"

namespace wf::ui {

/// Why the scene does not run.
void failure_notice(const studio::Failure& failure, bool old_picture, CommandQueue& commands);
/// The faults of its threads, and what they printed. Nothing, if all is well.
void messages_panel(studio::LiveScene& live, CommandQueue& commands);

}  // namespace wf::ui
