#pragma once

#include <optional>

#include "inspect/explain/evidence.hpp"
#include "inspect/run/observed_run.hpp"

namespace wf::inspect {

/// The `not-finite` finding, from the values in `frame` and those that the probes saw turned into colours. To find
/// where the first of them arose, it runs that pixel's block again on `observed`, which has the `-G` program.
std::optional<Finding> find_not_finite(const Evidence& evidence, const Frame& frame, ObservedRun& observed);

}  // namespace wf::inspect
