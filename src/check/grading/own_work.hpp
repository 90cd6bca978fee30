#pragma once

#include <optional>

#include "check/grading/solution.hpp"

namespace wf::check {

/// Why the submission cannot be graded as its author's own: it links to or includes the reference or anything in
/// `CheckOptions::others`, or it includes a kernel from outside its own folder and does not even launch it.
std::optional<inspect::Finding> find_borrowed_work(const scene::Source& source, const Solution& solution,
                                                   const CheckOptions& options);

/// The same for the other sources that it was read with.
std::optional<inspect::Finding> find_borrowed_caller(const scene::Scene& scene, const Solution& solution,
                                                     const CheckOptions& options);

}  // namespace wf::check
