#pragma once

#include <stop_token>
#include <vector>

#include "inspect/explain/evidence.hpp"
#include "sim/executor.hpp"

namespace wf::inspect {

/// Appends the `not-finite` findings, from the values that `finished` left in the outputs and those that the probes saw
/// turned into whole numbers. To find where the first of them arose, it runs that element's block again.
void explain_not_finite(const Evidence& evidence, std::span<const std::shared_ptr<const Buffer>> finished,
                        const sim::Options& options, const std::stop_token& stop, std::vector<Finding>& findings);

}  // namespace wf::inspect
