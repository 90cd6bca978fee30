#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "sim/generate/loads.hpp"
#include "sim/generate/op_run.hpp"

namespace wf::sim {

/// What the code for a run takes for granted.
struct Circumstances {
    std::uint64_t uniform_inputs = 0;  ///< A bit for each.
    bool merging = false;              ///< Other lanes wait elsewhere.
    bool several_blocks = false;

    bool operator==(const Circumstances&) const = default;
};

/// What becomes of one output. It is uniform just where the interpreter would leave it so, since the count of work
/// depends on that.
struct OutputRow {
    bool uniform = false;
    bool merges = false;
    bool only_mask = false;  ///< Nothing but the branch reads it, so its row is not written.
    /// It is an input too, and is written to a spare row, so that the interpreter can start again if a check fails.
    bool via_spare = false;
};

/// What a run's code leaves to its caller.
struct Effects {
    std::vector<OutputRow> outputs;
    bool gives_mask = false;  ///< That of the lanes whose predicate is true.
    /// It turns its loop. The first mask has the lanes that go on, and the second those that began their last turn.
    bool loops = false;
    std::uint64_t varying_load_words = 0;  ///< Of the loads whose address rows are not uniform.
};

struct PlannedRun {
    Plan plan;
    Effects effects;
};

/// `Arguments::rows` has the inputs and then the outputs.
PlannedRun plan_run(const OpRun& run, Circumstances circumstances, std::span<const gates::LoadHabit> habits);

}  // namespace wf::sim
