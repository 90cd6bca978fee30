#pragma once

#include <optional>
#include <stop_token>

#include "check/pictures.hpp"
#include "inspect/report.hpp"

namespace wf::check {

/// The `flat` finding, but for its line. A picture that starts as one colour has a second in which to change.
std::optional<inspect::Finding> find_flat(Pictures& pictures);

}  // namespace wf::check
