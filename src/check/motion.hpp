#pragma once

#include <optional>
#include <stop_token>

#include "check/pictures.hpp"
#include "inspect/report.hpp"
#include "inspect/source/listing.hpp"

namespace wf::check {

/// The `still` finding. It looks at frames of the first second, and stops at one that has moved.
std::optional<inspect::Finding> find_still(Pictures& pictures, const inspect::Listing& listing);

}  // namespace wf::check
