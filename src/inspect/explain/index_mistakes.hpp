#pragma once

#include <optional>

#include "inspect/explain/evidence.hpp"

/// Mistakes in a kernel's index and grid, told from how far apart its threads were seen to write one array.
namespace wf::inspect::mistakes {

/// `exact`: every element was written once, and no access was out of bounds.
std::optional<Explanation> row_stride(const Evidence& evidence, const WriteMap& writes, bool exact);
/// A term of the index is missing or has the wrong factor.
std::optional<Explanation> index_term(const Evidence& evidence, const WriteMap& writes);
/// A kernel that takes its row from y is launched as one row of threads.
std::optional<Explanation> flat_launch(const Evidence& evidence, const WriteMap& writes);
/// The grid is the size over the block, though each block writes a smaller tile and only reads its rim.
std::optional<Explanation> overlapping_tiles(const Evidence& evidence, const WriteMap& writes);
std::optional<Explanation> short_grid(const Evidence& evidence, const WriteMap& writes);
/// Threads past the array's edge run too.
std::optional<Explanation> missing_guard(const Evidence& evidence, const WriteMap& writes);

/// The edit for `x < height && y < width`, if the kernel has such a test.
std::vector<Proposal> crossed_guard(const Evidence& evidence, const WriteMap& writes);

}  // namespace wf::inspect::mistakes
