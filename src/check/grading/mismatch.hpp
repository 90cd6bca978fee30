#pragma once

#include "check/grading/results.hpp"
#include "core/time.hpp"

namespace wf::check {

/// The `mismatch` for those elements, of which there is at least one. It names the time if one is given, and leaves
/// `Finding::elements` empty.
inspect::Finding describe_mismatch(const Result& actual, const Result& expected, const inspect::ElementSet& wrong,
                                   std::optional<Time> time);

/// The `mismatch` if the kernels do not print the same lines, in whatever order.
std::optional<inspect::Finding> compare_printed(std::string_view actual, std::string_view expected);

}  // namespace wf::check
