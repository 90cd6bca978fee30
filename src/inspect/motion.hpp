#pragma once

#include <optional>
#include <stop_token>

#include "inspect/listing.hpp"
#include "inspect/report.hpp"
#include "inspect/subject.hpp"
#include "play/canvas.hpp"

namespace wf::inspect {

/// The `still` finding. It paints frames of the subject's first second on `canvas`, and stops at one that has moved.
std::optional<Finding> find_still(const Subject& subject, const Listing& listing, play::Canvas& canvas,
                                  const std::stop_token& stop);

}  // namespace wf::inspect
