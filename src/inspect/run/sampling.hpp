#pragma once

#include <cstdint>
#include <optional>
#include <vector>

#include "launch/sequence.hpp"

// Which blocks are watched, of a launch that is too large to be watched whole. The choice rests on the simulator's own
// count of work and never on a clock, so it is the same every time.

namespace wf::inspect {

/// About `count` block numbers, in order: the grid's corners, others along its edges, and seeded pairs from anywhere.
std::vector<std::uint64_t> sample_blocks(Dim3 grid, std::uint64_t count);

/// The sequence with `KernelLaunch::sampled_blocks` chosen, unless it can be watched whole in a few seconds. `plain` is
/// what its run unwatched came to. The blocks in which that met a fault are among the chosen.
std::optional<LaunchSequence> sample_of(const LaunchSequence& sequence, const RunReport& plain);

}  // namespace wf::inspect
