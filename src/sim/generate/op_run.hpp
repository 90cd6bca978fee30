#pragma once

#include <algorithm>
#include <cstdint>
#include <span>
#include <vector>

#include "sim/generate/plan.hpp"

namespace wf::sim {

/// Ops that follow each other in a block and change nothing but rows, and what they read and write as a whole.
struct OpRun {
    /// Takes as many of the ops as it can, which may be none.
    OpRun(const DecodedKernel& decoded, const Routine& owner, const Op* start, InstructionSet target, bool takes_loads);

    const Op* end() const { return ops.data() + ops.size(); }
    std::optional<Word> constant_in(RowSlot row) const;
    /// Whether lanes that have left the loop may read the row as it was then.
    bool is_read_after_loop(RowSlot row) const;

    const DecodedKernel& program;
    const Routine& routine;
    InstructionSet set;
    std::span<const Op> ops;
    std::vector<RowSlot> inputs;
    std::vector<RowSlot> outputs;
    std::vector<const Op*> loads;
    std::uint64_t rounded_ops = 0;
    bool may_merge = false;
    bool decides_branch = false;  ///< A branch comes next, on one of its outputs.
    /// If that branch may lead back to its start, and it has no loads: which of the targets does.
    std::optional<std::size_t> loop_target;

  private:
    bool can_take(const Op& op, bool takes_loads) const;
    void find_loop();
};

inline std::span<const RowSlot> rows_read_by(const Op& op) { return std::span(op.in).first(op.inputs); }
inline std::span<const RowSlot> rows_written_by(const Op& op) { return std::span(op.out).first(op.outputs); }
inline bool holds(std::span<const RowSlot> rows, RowSlot row) { return std::ranges::find(rows, row) != rows.end(); }

}  // namespace wf::sim
