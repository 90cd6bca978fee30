#pragma once

#include <optional>
#include <vector>

#include "check/grading/solution.hpp"
#include "check/grading/tolerance.hpp"
#include "inspect/inspection.hpp"

namespace wf::check {

/// What is wrong with the work's results beside the solution's at that size: a `mismatch`, the errors of a later
/// frame, or `unsupported` if rounding leaves too much open. Throws BrokenReference, and as `play::Player` does.
std::vector<inspect::Finding> compare_results(const play::FrameRequest& work, const Solution& solution, Size size,
                                              const std::optional<Tolerance>& tolerance,
                                              const inspect::InspectionOptions& options);

/// Whether both start from the same inputs and have the same outputs, in the same order, whatever they call them.
bool has_same_arrays(const play::FrameRequest& work, const play::FrameRequest& reference,
                     const inspect::InspectionOptions& options);

}  // namespace wf::check
