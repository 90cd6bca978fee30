#pragma once

#include <stop_token>
#include <vector>

#include "inspect/explain/evidence.hpp"
#include "launch/replay.hpp"
#include "sim/executor.hpp"

namespace wf::inspect {

/// Appends the `not-finite` findings, from the values that `finished` left in the outputs and those that the probes saw
/// turned into whole numbers. To find where the first of them arose, it runs that element's block again.
void explain_not_finite(const Evidence& evidence, const Replay& finished, const sim::Options& options,
                        const std::stop_token& stop, std::vector<Finding>& findings);

}  // namespace wf::inspect
