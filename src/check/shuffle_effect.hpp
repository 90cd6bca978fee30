#pragma once

#include <string>

#include "inspect/inspection.hpp"
#include "play/frame_request.hpp"

namespace wf::check {

/// Runs the frame in order and under the request's shuffle, and compares its outputs byte for byte. If it has no
/// output, all its arrays are compared. Throws Cancelled.
inspect::ShuffleEffect shuffle_effect(const play::FrameRequest& request, const inspect::InspectionOptions& options);

/// A sentence.
std::string to_text(const inspect::ShuffleEffect& effect);

}  // namespace wf::check
