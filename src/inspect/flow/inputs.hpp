#pragma once

#include <span>

#include "inspect/report.hpp"
#include "launch/sequence.hpp"

namespace wf::inspect {

/// Fills in the `values` and `contents` of each finding's basis, by following every parameter, variable and array
/// through the optimised code. A zoom that only picks a colour is no input of a finding about indices. It may name
/// an input that makes no difference in the end, but leaves out none that does.
void trace_inputs(const LaunchSequence& sequence, std::span<Finding> findings);

}  // namespace wf::inspect
