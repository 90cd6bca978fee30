#pragma once

#include <optional>
#include <stop_token>

#include "inspect/report.hpp"
#include "play/frame_request.hpp"

namespace wf::check {

/// The `flat` finding, but for its line. A picture that starts as one colour has a second in which to change.
std::optional<inspect::Finding> find_flat(const play::FrameRequest& request, Executor& executor,
                                          const std::stop_token& stop);

}  // namespace wf::check
