#pragma once

#include <map>
#include <optional>
#include <vector>

#include "inspect/run/probe.hpp"
#include "inspect/source/listing.hpp"

namespace wf::inspect {

/// A `__syncthreads()` that only part of a block came to.
struct MissedBarrier {
    int line = 0;
    ThreadId absent = 0;        ///< One of the threads that did not come.
    std::uint32_t present = 0;  ///< How many of its block did.
    int other_line = 0;         ///< Where `absent` waited instead; 0 if it had left the kernel.
};

struct MissedBarriers {
    IndexSet threads;  ///< Those that were absent.
    std::optional<MissedBarrier> first;
};

struct BarrierFacts {
    MissedBarriers skipped;  ///< By threads that went on working past it, or waited at another.
    MissedBarriers left;     ///< By threads that had nothing more to do. CUDA does not wait for those.
};

class BarrierProbe final : public Probe {
  public:
    explicit BarrierProbe(const SourceFile& source) : source_(source) {}

    BarrierFacts take() { return std::move(found_); }
    void add(const BarrierProbe& other);

    void begin_block(int worker, Dim3 block) override;
    void on_access(const sim::Step& step, const sim::Access& access) override;
    void on_sync(const sim::Step& step, const sim::Sync& sync) override;
    void on_barrier_release(int worker, Dim3 block, std::uint32_t barrier) override;

  private:
    struct Arrival {
        std::uint32_t warp = 0;
        LaneMask lanes = 0;
        const ptx::Instruction* barrier = nullptr;
        int line = 0;

        bool same_place(const Arrival& other) const { return barrier == other.barrier && line == other.line; }
    };

    sim::Interest begin() override { return {.accesses = true, .syncs = true}; }
    /// The last line of the function that holds the line.
    int function_end(int line);

    const SourceFile& source_;
    BarrierFacts found_;
    std::map<int, int> function_ends_;
    std::vector<int> last_lines_;  ///< For each thread of the block, that of its last access since a barrier.
    std::vector<Arrival> arrivals_;
};

}  // namespace wf::inspect
