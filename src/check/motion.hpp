#pragma once

#include <optional>
#include <stop_token>

#include "inspect/report.hpp"
#include "inspect/source/listing.hpp"
#include "play/frame_request.hpp"

namespace wf::check {

/// The `still` finding. It paints frames of the request's first second on `executor`, and stops at one that has moved.
std::optional<inspect::Finding> find_still(const play::FrameRequest& request, const inspect::Listing& listing,
                                           Executor& executor, const std::stop_token& stop);

}  // namespace wf::check
