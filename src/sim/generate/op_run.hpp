#pragma once

#include <algorithm>
#include <cstdint>
#include <optional>
#include <span>
#include <vector>

#include "sim/generate/plan.hpp"

namespace wf::sim {

/// Where the ops of a run come from.
struct RunContext {
    const DecodedKernel& program;
    const Routine& routine;
    InstructionSet set;
    bool observed = false;  ///< `BatchObserver`s must be told of its accesses and barriers.

    std::optional<Word> constant_in(RowSlot row) const;
};

/// Ops that the active lanes run one after another, and what they read and write as a whole. They are arithmetic,
/// events, loads and stores, and the jumps, branches and barriers that all lanes pass together.
struct OpRun {
    OpRun(const RunContext& from, std::vector<const Op*> passed, const Op* after);

    const Op* op_after(std::size_t index) const { return index + 1 < ops.size() ? ops[index + 1] : end; }
    /// Whether lanes that have left the loop may read the row as it was then.
    bool is_read_after_loop(RowSlot row) const;

    RunContext context;
    std::vector<const Op*> ops;
    const Op* end;  ///< The op that comes next.
    std::vector<RowSlot> inputs;
    std::vector<RowSlot> outputs;
    std::size_t turns = 0;  ///< How often it jumps back.
    bool may_merge = false;
    bool decides_branch = false;  ///< `end` is a branch on one of its outputs.
    /// If it is only arithmetic, and that branch may lead back to its start: which of the targets does.
    std::optional<std::size_t> loop_target;
};

/// A section is the longest run that starts at an op, stays in its block, and ends at its first store. The handlers
/// must still be the decoder's.
const Op* end_of_section(const RunContext& context, const Op* start);

/// For their accesses, and for what their observers must be told.
bool has_room_for(std::span<const Op* const> ops);

// Of the ops of a run.
inline bool is_access(const Op& op) { return op.access_size != 0; }
inline bool is_store(const Op& op) { return is_access(op) && op.outputs == 0; }
inline bool is_event(const Op& op) { return op.event != nullptr; }
inline bool ends_block(const Op& op) { return op.cost != 0; }

inline std::span<const RowSlot> rows_read_by(const Op& op) { return std::span(op.in).first(op.inputs); }
inline std::span<const RowSlot> rows_written_by(const Op& op) { return std::span(op.out).first(op.outputs); }
inline bool holds(std::span<const RowSlot> rows, RowSlot row) { return std::ranges::find(rows, row) != rows.end(); }

}  // namespace wf::sim
