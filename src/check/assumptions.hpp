#pragma once

#include <span>
#include <vector>

#include "inspect/report.hpp"
#include "play/frame_request.hpp"

namespace wf::check {

/// Gives the finding the guesses about the scene that its basis depends on, and ends its message with them, unless it
/// has some already. `arrays` are those of the frame, if it got as far as having any.
void add_assumptions(const play::FrameRequest& request, inspect::Finding& finding, std::span<const Array> arrays = {});

/// What was guessed in order to run the frame. With other values it might have findings, or another picture.
std::vector<inspect::Guess> guesses_behind(const play::FrameRequest& request);

}  // namespace wf::check
