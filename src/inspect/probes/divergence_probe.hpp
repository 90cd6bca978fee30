#pragma once

#include <cstdint>
#include <vector>

#include "inspect/maps/costs.hpp"
#include "inspect/run/batch_probe.hpp"
#include "inspect/source/line_roles.hpp"

namespace wf::inspect {

/// Counts, in a `-G` program, how often each line runs and where warps split.
class DivergenceProbe final : public BatchProbe {
  public:
    /// Fills the `-G` program's part of `costs`.
    DivergenceProbe(const Listing& listing, const Numbering& numbering, Costs& costs);

    bool wants_run(const ptx::Function& function, std::span<const ptx::Instruction> run) override;
    bool wants_branch(const ptx::Function& function, const ptx::Instruction& branch) override;
    void on_run(const sim::BatchStep& step) override;
    void on_split(const sim::BatchStep& step, const LaneSet& side) override;
    void end_launch() override;

  private:
    struct alignas(64) Worker {
        std::vector<LineCount> runs;  ///< As `run_lines_`.
        std::vector<LineCount> lines;
        LaneSet lanes;    ///< Those of the latest run.
        LineCount count;  ///< Of `lanes`.
    };

    sim::Interest begin() override;

    const Listing& listing_;
    Costs& costs_;
    LineRoles roles_;
    std::vector<std::vector<int>> run_lines_;              ///< For each run that is watched, the lines that it starts.
    std::vector<std::vector<std::uint32_t>> run_numbers_;  ///< By function, and by a run's first instruction.
    std::vector<Worker> workers_;
};

}  // namespace wf::inspect
