#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <stop_token>
#include <string>
#include <vector>

#include "inspect/run/probe.hpp"
#include "inspect/source/declarations.hpp"
#include "inspect/source/listing.hpp"
#include "ptx/debug/names.hpp"

namespace wf::inspect {

/// A variable getting its value.
struct Assignment {
    ptx::NamedValue variable;
    LaneMask lanes = 0;
    PerLane<std::uint64_t> bits{};
};

/// A stretch of shared or global memory that each lane touched.
struct TracedAccess {
    sim::Access::Kind kind = sim::Access::Kind::load;
    std::uint32_t region = 0;
    TouchedMemory touched;
    LaneMask lanes = 0;
    LaneMask dropped = 0;  ///< Out of bounds or misaligned.
    std::uint32_t size = 0;
    PerLane<std::int64_t> offsets{};
};

/// Some lanes running one line together.
struct TraceStep {
    const SourceFile* file = nullptr;
    int line = 0;
    int depth = 0;
    LaneMask lanes = 0;
    LaneMask alive = 0;
    bool starts_function = false;
    bool barrier = false;
    std::vector<Assignment> assignments;
    std::vector<TracedAccess> accesses;

    bool in_main_file() const { return file->kind() == SourceText::Kind::main; }
};

/// One warp's way through the source.
struct WarpTrace {
    static constexpr std::size_t max_steps = 20'000;

    std::shared_ptr<const LaunchSequence> sequence;
    std::shared_ptr<const Declarations> declarations;
    std::shared_ptr<const Listing> listing;  ///< Which the steps point into.
    Grid grid;
    Dim3 block{0, 0, 0};
    std::uint32_t warp = 0;
    std::vector<TraceStep> steps;
    bool truncated = false;

    LaneMask existing_lanes() const { return first_lanes(grid.block_threads - warp * warp_size); }
    Dim3 thread(int lane) const {
        return index_in(grid.shape.block, warp * warp_size + static_cast<std::uint32_t>(lane));
    }
    /// The first step after `from` on that line of the main source.
    std::optional<std::size_t> next_at(int line, std::size_t from) const;
    /// Each variable of the step's function as that step leaves it, oldest first.
    std::vector<Assignment> variables_after(std::size_t step) const;
};

/// Runs the block of `thread` again and records its warp. Throws as `observe` does.
WarpTrace trace_warp(std::shared_ptr<const LaunchSequence> sequence, ThreadId thread, const std::stop_token& stop = {});

}  // namespace wf::inspect
