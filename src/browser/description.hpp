#pragma once

#include "browser/message.hpp"

namespace wf::browser {

/// What never changes of a slide: its words, its controls and its source.
Json describe(const web::Slide& slide);

/// What follows from the state: the controls' values and the launch. Throws an Error if CUDA would refuse that launch.
Json describe(const play::FrameRequest& frame);

}  // namespace wf::browser
