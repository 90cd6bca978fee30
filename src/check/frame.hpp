#pragma once

#include <stop_token>

#include "inspect/inspection.hpp"
#include "play/record.hpp"

// Where a scene meets `inspect`, which knows only launch sequences.
namespace wf::check {

/// Like `play::record`, but first throws a SceneError (`unsupported`) if the frame is too large to be watched.
play::RecordedFrame record_watchable(const play::FrameRequest& request, const inspect::InspectionOptions& options = {});

/// Whatever is wrong with the frame becomes a finding, and so does a `@goal` that it misses. Throws Cancelled.
inspect::Inspection examine_frame(const play::FrameRequest& request, const inspect::InspectionOptions& options = {});

/// Who wrote each element of the array that the request's view shows. Throws SceneError and Cancelled.
inspect::WriteMap map_shown(const play::RecordedFrame& frame, const std::stop_token& stop = {});

/// The `goal` finding, if the statistics miss it.
std::optional<inspect::Finding> missed(const Goal& goal, const Statistics& statistics);

}  // namespace wf::check
