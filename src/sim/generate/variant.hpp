#pragma once

#include <span>
#include <vector>

#include "sim/generate/machine_code.hpp"
#include "sim/generate/planning.hpp"
#include "sim/run/rows.hpp"

namespace wf::sim {

/// What one worker has learnt about a run that has loads.
struct LoadHistory {
    std::vector<Window> windows;
    std::uint32_t pause = 0;  ///< How often the run is left to the interpreter after its code has failed.
    std::uint32_t paused_for = 0;
    std::uint64_t lanes = 0;  ///< Since its loads' patterns were last looked at.
    std::uint64_t gathered_lanes = 0;
    std::uint64_t lanes_between_looks = 8 * max_batch_lanes;
};

/// What one worker needs to run generated code.
struct GeneratedState {
    explicit GeneratedState(const Interpreter& interpreter);

    Arguments arguments;
    RowFile spare_rows;
    std::vector<LoadHistory> histories;  ///< As `DecodedKernel::fused_runs`.
};

/// The code for a run in some circumstances.
class Variant {
  public:
    Variant(const OpRun& run, Circumstances given, std::vector<gates::LoadHabit> seen, const Variant* before);

    bool exists() const { return code_.exists(); }
    /// Runs the ops, and perhaps the branch after them, and counts their work as the interpreter does. False if a load
    /// is not within its window: the interpreter can then run them all as if nothing had happened.
    bool run(Interpreter& interpreter, GeneratedState& state, std::span<const Window> windows, const Op*& next) const;

    const Circumstances circumstances;
    const std::vector<gates::LoadHabit> habits;
    const Variant* const older;

  private:
    Variant(const OpRun& run, Circumstances given, std::vector<gates::LoadHabit>& seen, const Variant* before,
            const PlannedRun& planned);

    void prepare_outputs(Interpreter& interpreter, GeneratedState& state) const;
    void finish_outputs(Interpreter& interpreter, GeneratedState& state) const;
    std::uint64_t loop_work(std::uint64_t turns, std::uint64_t warp_turns) const;
    const Op* turn_loop(Interpreter& interpreter, Arguments& arguments) const;

    const OpRun& run_;
    const Effects effects_;
    const MachineCode code_;
};

}  // namespace wf::sim
