#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "sim/generate/accesses.hpp"
#include "sim/generate/notes.hpp"
#include "sim/generate/op_run.hpp"

namespace wf::sim {

/// What the code for a run takes for granted.
struct Circumstances {
    std::uint64_t uniform_inputs = 0;  ///< A bit for each.
    bool merging = false;              ///< Other lanes wait elsewhere.
    bool several_blocks = false;       ///< Each with its own shared memory.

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

/// What the interpreter counts as work, in a part of a run.
struct WorkCounts {
    std::uint64_t block_ops = 0;
    std::uint64_t rounded_ops = 0;
    std::uint64_t loads = 0;
    std::uint64_t varying_words = 0;  ///< Of the loads whose address rows are not uniform.
};

/// The code checks a store, and notes its offsets and then its words.
struct CheckedStore {
    const Op* op = nullptr;
    std::size_t group = 0;
    /// The bytes that it stores, from its constant on. Of four stores that fill a word, the first stores them all and
    /// the others none.
    Word size = 0;
    WorkCounts work_before;  ///< Since the store before it.
    std::size_t first_note = 0;
};

/// What a run's code leaves to its caller.
struct Effects {
    std::vector<OutputRow> outputs;
    std::vector<CheckedStore> stores;
    std::vector<Notice> notices;
    Notes notes;
    WorkCounts last_work;     ///< Since the last store.
    bool gives_mask = false;  ///< That of the lanes whose predicate is true.
    /// It turns its loop. The first mask has the lanes that go on, and the second those that began their last turn.
    bool loops = false;
};

struct PlannedRun {
    Plan plan;
    Effects effects;
};

/// `Arguments::rows` has the inputs, the outputs and the noted rows. There is a habit for each access.
PlannedRun plan_run(const OpRun& run, Circumstances circumstances, std::span<const gates::AccessHabit> habits);

}  // namespace wf::sim
