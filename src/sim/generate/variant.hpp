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
    RowFile noted_rows;
};

/// The code for a run in some circumstances.
class Variant {
  public:
    Variant(const OpRun& run, Circumstances given, std::span<const gates::AccessHabit> seen, const Variant* before)
        : Variant(run, given, seen, before, plan_run(run, given, seen)) {}

    /// Not if the system allows no new code, or if the scheduler or the watchdog would step in at one of its turns.
    bool can_run(const Interpreter& interpreter) const;
    /// Runs the ops, and perhaps the branch after them, and counts their work as the interpreter does. The inputs must
    /// be in the workspace. Unless it is done, the interpreter can run the ops as if nothing had happened.
    Ending run(Interpreter& interpreter, Workspace& workspace, std::span<Window> windows, const Op*& next) const;

    const Circumstances circumstances;
    const std::vector<gates::AccessHabit> habits;
    const Variant* const older;

  private:
    Variant(const OpRun& run, Circumstances given, std::span<const gates::AccessHabit> seen, const Variant* before,
            const PlannedRun& planned);

    void prepare_outputs(Interpreter& interpreter, Workspace& workspace) const;
    void finish_outputs(Interpreter& interpreter, Workspace& workspace) const;
    void make_stores(Interpreter& interpreter, Arguments& arguments) const;
    std::uint64_t loop_work(std::uint64_t turns, std::uint64_t warp_turns) const;
    const Op* turn_loop(Interpreter& interpreter, Arguments& arguments) const;

    const OpRun& run_;
    const Effects effects_;
    const std::size_t spare_rows_;
    const MachineCode code_;
};

}  // namespace wf::sim
