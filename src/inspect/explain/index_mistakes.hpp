#pragma once

#include <optional>

#include "inspect/explain/evidence.hpp"

/// Mistakes in a kernel's index and grid, told from how far apart its threads were seen to write.
namespace wf::inspect::mistakes {

std::optional<Explanation> row_stride(const Evidence& evidence);
/// A term of the index is missing or has the wrong factor.
std::optional<Explanation> index_term(const Evidence& evidence);
/// A kernel that takes its row from y is launched as one row of threads.
std::optional<Explanation> flat_launch(const Evidence& evidence);
std::optional<Explanation> short_grid(const Evidence& evidence);
/// Threads past the picture's edge write too.
std::optional<Explanation> missing_guard(const Evidence& evidence);

}  // namespace wf::inspect::mistakes
