#pragma once

#include "inspect/report.hpp"
#include "play/frame_request.hpp"

namespace wf::check {

/// Ends the finding with the guesses about the scene that can bear on it, unless it has them already.
void add_assumptions(const play::FrameRequest& request, inspect::Finding& finding);

}  // namespace wf::check
