#pragma once

#include "inspect/report.hpp"
#include "play/frame_request.hpp"

namespace wf::inspect {

/// Ends the finding with the guesses about the scene that can bear on it, unless it has them already.
void add_assumptions(const play::FrameRequest& request, Finding& finding);

}  // namespace wf::inspect
