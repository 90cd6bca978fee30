#pragma once

#include <optional>
#include <stop_token>

#include "inspect/listing.hpp"
#include "inspect/report.hpp"
#include "play/subject.hpp"

namespace wf::inspect {

/// The `still` finding. It paints frames of the subject's first second on `executor`, and stops at one that has moved.
std::optional<Finding> find_still(const play::Subject& subject, const Listing& listing, Executor& executor,
                                  const std::stop_token& stop);

}  // namespace wf::inspect
