#pragma once

#include <vector>

#include "inspect/inspection.hpp"
#include "launch/sequence.hpp"

namespace wf::check {

/// Whether both take the same arrays with the same first contents, in the same order, whatever they call them.
bool has_same_arrays(const LaunchSequence& work, const LaunchSequence& reference);

/// A `mismatch` for each output in which the work's numbers differ from the reference's by more than rounding does.
/// They must have the same arrays. Throws Cancelled.
std::vector<inspect::Finding> compare_outputs(const LaunchSequence& work, const LaunchSequence& reference,
                                              const inspect::InspectionOptions& options);

}  // namespace wf::check
