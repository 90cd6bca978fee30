#pragma once

#include "check/check.hpp"
#include "check/grading/solution.hpp"

namespace wf::check {

/// Watches one reading of the work, compares its results with the solution's, tries it at awkward sizes and holds it to
/// the solution's goals. Both must have a picture, or the same arrays. Throws Cancelled and BrokenReference.
inspect::Report examine_against(const play::FrameRequest& work, const Solution& solution, const CheckOptions& options);

}  // namespace wf::check
