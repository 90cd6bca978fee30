#pragma once

#include <span>
#include <vector>

#include "sim/generate/machine_code.hpp"
#include "sim/generate/planning.hpp"
#include "sim/run/rows.hpp"

namespace wf::sim {

/// What one worker needs to run generated code.
struct Workspace {
    explicit Workspace(const Interpreter& interpreter);

    Arguments arguments;
    RowFile spare_rows;
};

/// The code for a run in some circumstances.
class Variant {
  public:
    Variant(const OpRun& run, Circumstances given, std::span<const gates::AccessHabit> seen, const Variant* before)
        : Variant(run, given, seen, before, plan_run(run, given, seen)) {}

    bool exists() const { return code_.exists(); }
    /// Runs the ops, and perhaps the branch after them, and counts their work as the interpreter does. The inputs must
    /// be in the workspace. False if a check fails: the interpreter can then run the ops as if nothing had happened.
    bool run(Interpreter& interpreter, Workspace& workspace, std::span<const Window> windows, const Op*& next) const;

    const Circumstances circumstances;
    const std::vector<gates::AccessHabit> habits;
    const Variant* const older;

  private:
    Variant(const OpRun& run, Circumstances given, std::span<const gates::AccessHabit> seen, const Variant* before,
            const PlannedRun& planned);

    void prepare_outputs(Interpreter& interpreter, Workspace& workspace) const;
    void finish_outputs(Interpreter& interpreter, Workspace& workspace) const;
    void make_stores(Interpreter& interpreter, const Arguments& arguments) const;
    std::uint64_t loop_work(std::uint64_t turns, std::uint64_t warp_turns) const;
    const Op* turn_loop(Interpreter& interpreter, Arguments& arguments) const;

    const OpRun& run_;
    const Effects effects_;
    const std::size_t spare_rows_;
    const MachineCode code_;
};

}  // namespace wf::sim
