#pragma once

#include <cstddef>
#include <memory>
#include <optional>
#include <stop_token>

#include "launch/sequence.hpp"
#include "play/frame_request.hpp"
#include "sim/executor.hpp"

namespace wf::play {

/// One frame of a scene as a launch sequence.
struct RecordedFrame {
    std::shared_ptr<const LaunchSequence> sequence;
    std::optional<std::size_t> shown;  ///< Among its arrays: the one that the request's view shows, if it is launched.
    Layout layout;                     ///< Of the picture, if that is what it shows.
    RunReport earlier_ticks;           ///< What a scene with state did on its way to this frame.
};

/// Writes down what a `Player` launches for the frame, without running it. A scene with state is first played up to
/// the tick before, in a simulator with those options. Throws as `Player` does.
RecordedFrame record(const FrameRequest& request, const std::stop_token& stop = {}, const sim::Options& options = {});

}  // namespace wf::play
