#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <stop_token>
#include <vector>

#include "inspect/memory/survey.hpp"
#include "inspect/run/probe.hpp"

namespace wf::inspect {

/// One warp's load, store or atomic on one array.
struct WarpAccess {
    AccessKind kind = AccessKind::load;
    std::uint32_t array = 0;
    int line = 0;  ///< In the main source; 0 if it has none there.
    std::uint32_t warp = 0;
    LaneMask lanes = 0;      ///< Those that tried.
    LaneMask dropped = 0;    ///< Those of them that were out of bounds or misaligned.
    std::uint32_t size = 0;  ///< Bytes for each lane.
    /// As the statistics count it: sectors of global memory, or passes over shared memory's banks. 0 for other memory.
    std::uint32_t units = 0;
    PerLane<std::int32_t> offsets{};  ///< In bytes from the array's start.
};

/// One thread's store to one element, or its atomic.
struct Change {
    Cell cell;
    std::uint32_t thread = 0;  ///< Its number in the block.
    int line = 0;
    std::vector<std::byte> value;  ///< The whole element afterwards.
    /// The cells that the thread itself read to work it out, each once. Empty if they are more than `max_from`.
    std::vector<Cell> from;

    static constexpr std::size_t max_from = 8;
};

/// What a block did from one barrier to the next, or from its start, or to its end.
struct Phase {
    int barrier_line = 0;              ///< Of the barrier that ends it; 0 for the last phase.
    std::vector<int> lines;            ///< Of the main source that any thread ran, in rising order.
    std::vector<WarpAccess> accesses;  ///< In the order in which they ran.
    std::vector<Change> changes;       ///< Likewise.
};

/// One block's run, as if it were the first of its launch. Only where blocks depend on each other, as when an atomic
/// hands out places, have those before it run. At step 0 it has not begun, and at step n it has run n of its phases.
struct BlockHistory {
    std::size_t launch = 0;
    Dim3 block{0, 0, 0};
    std::vector<Phase> phases;  ///< At least one.
    bool truncated = false;     ///< The block did more than is kept, so the last phase is not its end.
};

}  // namespace wf::inspect
