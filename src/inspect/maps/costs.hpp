#pragma once

#include <cstdint>
#include <vector>
#include "inspect/run/parts.hpp"

namespace wf::inspect {

/// Accesses by whole warps, and what they took: 32-byte sectors of global memory, or passes over shared memory's banks.
struct Traffic {
    std::uint64_t accesses = 0;
    std::uint64_t units = 0;

    double mean() const { return accesses == 0 ? 0 : static_cast<double>(units) / static_cast<double>(accesses); }
    void operator+=(const Traffic& other) {
        accesses += other.accesses;
        units += other.units;
    }
};

struct MemoryCost {
    Traffic loads;
    Traffic stores;
    Traffic shared;  ///< An access with no bank conflict takes one unit.

    Traffic global() const { return {loads.accesses + stores.accesses, loads.units + stores.units}; }
    void operator+=(const MemoryCost& other) {
        loads += other.loads;
        stores += other.stores;
        shared += other.shared;
    }
};

/// How one line of the user's source ran.
struct LineCount {
    std::uint64_t threads = 0;  ///< Times that a thread ran it.
    std::uint64_t warps = 0;    ///< Times that a warp did.
    std::uint64_t splits = 0;   ///< Times that a warp's lanes parted at it.
};

/// What a frame cost. Vectors over lines are indexed by the line's number.
struct Costs {
    // From the optimised program. The first three are empty unless they are asked for.
    LargeArray<std::uint32_t> thread_instructions;
    LargeArray<float> warp_sectors;  ///< For each global access; 0 for a warp that made none.
    LargeArray<float> warp_passes;   ///< For each shared access, likewise.
    std::vector<MemoryCost> line_memory;
    // From the `-G` program.
    LargeArray<std::uint32_t> warp_splits;
    std::vector<LineCount> lines;

    void make_maps(std::size_t threads, std::size_t warps) {
        thread_instructions = {threads, 0};
        warp_sectors = {warps, 0};
        warp_passes = {warps, 0};
    }
};

}  // namespace wf::inspect
