#pragma once

#include <algorithm>
#include <cstdint>
#include <span>
#include <vector>

#include "sim/observer.hpp"
#include "sim/run/lanes.hpp"
#include "sim/run/rows.hpp"

namespace wf::sim {

/// Whole blocks that run together, one thread in each lane. Each block starts `stride` lanes after the one before.
/// That is a multiple of 32 or a power of two, so a real warp never lies in two of a `LaneSet`'s masks.
struct WatchedBatch {
    int worker = 0;
    std::uint64_t first_block = 0;  ///< Numbered with x first.
    std::uint32_t blocks = 1;
    std::uint32_t stride = warp_lanes;
    LaneSet lanes;  ///< Those that are threads.

    /// The lanes that a real warp takes up. Warps are numbered by `lane / warp_width()`.
    std::uint32_t warp_width() const { return std::min(stride, warp_lanes); }
};

/// Some lanes of a batch at one instruction.
struct BatchStep {
    const WatchedBatch& batch;
    const LaneSet& lanes;
    const ptx::Function* function = nullptr;
    const ptx::Instruction* instruction = nullptr;
    int user_line = 0;  ///< As in `Step`.
};

/// A batch's load, store or atomic.
struct BatchAccess {
    AccessKind kind = AccessKind::load;
    std::uint32_t size = 0;  ///< Bytes for each lane.
    const LaneSet& good;     ///< The lanes whose access takes effect.
    /// For each lane, as `Access::region`. If it is uniform, every lane is good, which is nearly always so.
    Row regions;
    Row words;
    std::int64_t base = 0;
    /// Of the good lanes' offsets.
    std::int64_t lowest = 0;
    std::int64_t highest = 0;
    bool repeats_words = false;  ///< The last access that had this row for its `words` had the same lanes and values.

    /// As `Access::offset`.
    std::int64_t offset(std::uint32_t lane) const { return base + words[lane]; }
};

/// Watches up to 1,024 threads at a time, so an event costs each of them very little. The code runs as it does
/// unobserved, but for the events that are asked for here. It is named in an `Interest`. Events come in
/// order, but may come late, so memory must not be looked at.
class BatchObserver {
  public:
    virtual ~BatchObserver() = default;

    // These are asked once a launch, of the code that it may reach.
    virtual bool wants_run(const ptx::Function& /*function*/, std::span<const ptx::Instruction> /*run*/) {
        return false;
    }
    virtual bool wants_branch(const ptx::Function& /*function*/, const ptx::Instruction& /*branch*/) { return false; }
    /// Up to four operands to be given to `on_operands`. If there are none, it is not called.
    virtual std::vector<const ptx::Operand*> wants_operands(const ptx::Function& /*function*/,
                                                            const ptx::Instruction& /*instruction*/) {
        return {};
    }
    virtual bool wants_counts() { return false; }
    virtual bool wants_unset(const ptx::Function& /*function*/) { return false; }

    virtual void begin_batch(const WatchedBatch& /*batch*/) {}
    virtual void end_batch(const WatchedBatch& /*batch*/) {}

    /// The lanes are about to run instructions from this one on, with no label, branch, call or sync before the last.
    virtual void on_run(const BatchStep& /*step*/) {}

    /// The lanes leave a function, in which each has run that many instructions. Those of its calls are told apart.
    virtual void on_counts(const BatchStep& /*step*/, const Row& /*counts*/) {}

    /// At a branch at which the lanes may part. In each warp, those of `side` all go one way, and the rest do not.
    virtual void on_split(const BatchStep& /*step*/, const LaneSet& /*side*/) {}

    /// The low and the high word of each operand. The bits above a narrower value are unspecified.
    virtual void on_operands(const BatchStep& /*step*/, std::span<const Row> /*words*/) {}

    /// The lanes enter a function in which some path reads a register before it is written.
    virtual void on_unset(const BatchStep& /*step*/) {}

    /// Never for parameters, nor for a stack whose every use is plainly right.
    virtual void on_accesses(const BatchStep& /*step*/, const BatchAccess& /*access*/) {}

    /// The lanes arrive at a barrier. It is `plain` if it is the one of `__syncthreads()`, and they wait there.
    virtual void on_barrier(const BatchStep& /*step*/, bool /*plain*/) {}

    /// A barrier lets the threads of that many blocks go on.
    virtual void on_releases(const WatchedBatch& /*batch*/, std::uint32_t /*blocks*/) {}
};

}  // namespace wf::sim
