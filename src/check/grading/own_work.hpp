#pragma once

#include <filesystem>
#include <optional>
#include <span>

#include "check/grading/solution.hpp"

namespace wf::check {

/// Why the submission cannot be graded as its author's own, if it includes the reference, anything in `others`, or
/// another `.cu` file's kernel that it does not even launch.
std::optional<inspect::Finding> find_borrowed_work(const scene::Source& source, const Solution& solution,
                                                   std::span<const std::filesystem::path> others);

}  // namespace wf::check
