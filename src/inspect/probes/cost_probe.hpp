#pragma once

#include <optional>
#include <string>
#include <vector>

#include "inspect/maps/costs.hpp"
#include "inspect/report.hpp"
#include "inspect/run/probe.hpp"
#include "inspect/source/merged_accesses.hpp"

namespace wf::inspect {

/// Counts instructions, sectors and bank conflicts.
class CostProbe final : public Probe {
  public:
    /// Fills the optimised program's part of `costs`, and `statistics` but for divergence. If a kernel is named, the
    /// statistics and the lines' costs are of its launches alone.
    CostProbe(const Numbering& numbering, std::string kernel, Costs& costs, Statistics& statistics);

    /// Warp instructions of the block that ran most.
    std::uint64_t longest_block() const { return longest_block_; }

    void begin_block(int worker, Dim3 block) override;
    void end_block(int worker, Dim3 block) override;
    void on_line(const sim::Step& step, std::uint32_t count) override;
    void on_access(const sim::Step& step, const sim::Access& access) override;
    void on_barrier_release(int worker, Dim3 block, std::uint32_t barrier) override;
    void end_launch() override;

  private:
    struct WarpTally {
        std::uint32_t together = 0;  ///< Instructions that all its lanes ran.
        MemoryCost memory;
    };
    struct alignas(64) Worker {
        std::vector<WarpTally> warps;
        std::vector<MemoryCost> lines;
        std::uint64_t block_instructions = 0;
        std::uint64_t longest_block = 0;
        Statistics counts;
    };

    sim::Interest begin() override;
    std::uint64_t passes(const sim::Step& step, const sim::Access& access, LaneMask lanes) const;

    std::string kernel_;
    std::optional<MergedAccesses> merged_;
    std::uint64_t instructions_ = 0;
    Costs& costs_;
    Statistics& statistics_;
    std::vector<Worker> workers_;
    std::uint64_t longest_block_ = 0;
};

}  // namespace wf::inspect
