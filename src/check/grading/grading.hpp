#pragma once

#include "check/check.hpp"
#include "check/grading/solution.hpp"

namespace wf::check {

/// The report on one submission, whose verdict is its grade. Throws Cancelled and BrokenReference.
inspect::Report grade(const scene::Source& source, const scene::Settings& settings, const Solution& solution,
                      const CheckOptions& options);

/// Checks the reference scene before any other is held to it, and throws BrokenReference if it would not pass. The
/// report may still have `unwritten`, which is taken to be meant.
inspect::Report check_solution(const Solution& solution, const CheckOptions& options);

}  // namespace wf::check
