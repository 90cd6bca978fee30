#pragma once

#include <optional>
#include <vector>

#include "inspect/run/probe.hpp"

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

class BarrierProbe final : public Probe {
  public:
    MissedBarriers take() { return std::move(found_); }

    void begin_block(int worker, Dim3 block) override;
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

    sim::Interest begin() override { return {.syncs = true}; }

    MissedBarriers found_;
    std::vector<Arrival> arrivals_;
};

}  // namespace wf::inspect
