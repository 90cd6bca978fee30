#include "sim/generate/op_run.hpp"

#include <algorithm>
#include <set>

#include "sim/generate/operations.hpp"
#include "sim/memory.hpp"
#include "sim/run/handlers.hpp"

namespace wf::sim {
namespace {

constexpr std::ptrdiff_t most_section_ops = 192;

/// Whether lanes that are at the op may read the row before they write it.
bool is_live(const RunContext& context, const Op* start, RowSlot row) {
    // An observer may read any register.
    if (row >= 0 && !context.routine.registers.empty()) return true;
    std::set<const Op*> seen;
    for (std::vector pending{start}; !pending.empty();) {
        const Op* op = pending.back();
        pending.pop_back();
        for (;; ++op) {
            if (holds(rows_read_by(*op), row)) return true;
            if (holds(rows_written_by(*op), row)) break;
            if (!ends_block(*op)) continue;
            if (row < 0) break;
            if (op->run == run_call || op->run == run_return) return true;
            for (const Op* const target : std::span(op->targets, op->target_count))
                if (seen.insert(target).second) pending.push_back(target);
            break;
        }
    }
    return false;
}

bool can_generate_access(const RunContext& context, const Op& op) {
    constexpr std::int64_t furthest_constant = 1 << 24;

    return (op.run == run_load || op.run == run_store) && static_cast<Ordering>(op.mode.variant) == Ordering::weak &&
           std::has_single_bit(op.access_size) && op.immediate > -furthest_constant &&
           op.immediate < furthest_constant && context.constant_in(op.in[1]) != address::high_word(address::stack_zone);
}

/// At most.
std::size_t noted_rows_of(const Op& op) {
    if (is_event(op) || is_store(op)) return op.inputs;
    return is_access(op) ? 1 : 0;
}

void add_rows(const RunContext& context, const Op& op, std::vector<RowSlot>& inputs, std::vector<RowSlot>& outputs) {
    for (const RowSlot row : rows_read_by(op))
        if (!holds(outputs, row) && !holds(inputs, row) && !context.constant_in(row)) inputs.push_back(row);
    for (const RowSlot row : rows_written_by(op))
        if (!holds(outputs, row)) outputs.push_back(row);
}

}  // namespace

std::optional<Word> RunContext::constant_in(RowSlot row) const {
    if (row >= 0 || program.fixed[~row].kind != FixedRow::Kind::constant) return std::nullopt;
    return program.fixed[~row].value;
}

OpRun::OpRun(const RunContext& from, std::vector<const Op*> passed, const Op* after)
    : context(from), ops(std::move(passed)), end(after) {
    for (std::size_t index = 0; const Op* const op : ops) {
        turns += op_after(index++) <= op ? 1 : 0;
        add_rows(context, *op, inputs, outputs);
        may_merge = may_merge || op->merges;
    }
    // A run leaves its block only while no other lanes wait, so then nobody else needs its rows.
    const bool leaves_block = std::ranges::any_of(ops, [](const Op* op) { return ends_block(*op); });
    std::erase_if(outputs, [&](RowSlot row) { return (row < 0 || leaves_block) && !is_live(context, end, row); });
    decides_branch = end->run == run_branch && holds(outputs, end->in[0]);
    if (!decides_branch || end->immediate != 0 || leaves_block ||
        std::ranges::any_of(ops, [](const Op* op) { return is_access(*op) || is_event(*op); }))
        return;
    for (const std::size_t target : {0, 1}) {
        // Lanes that leave must wait for the rest, and count as waiting.
        const Op* const other = end->targets[1 - target];
        if (end->targets[target] == ops.front() && other > end && other->run != run_exit) loop_target = target;
    }
}

bool has_room_for(std::span<const Op* const> ops) {
    const auto count = [ops](bool (*kind)(const Op&)) {
        return static_cast<std::size_t>(std::ranges::count_if(ops, [kind](const Op* op) { return kind(*op); }));
    };
    std::size_t noted = 0;
    for (const Op* const op : ops) noted += noted_rows_of(*op);
    return count(is_access) <= most_run_accesses && count(is_store) <= most_run_stores && noted <= most_noted_rows;
}

bool OpRun::is_read_after_loop(RowSlot row) const {
    return row >= 0 && is_live(context, end->targets[1 - loop_target.value_or(0)], row);
}

const Op* end_of_section(const RunContext& context, const Op* start) {
    std::vector<RowSlot> inputs;
    std::vector<RowSlot> outputs;
    std::size_t accesses = 0;
    std::size_t noted = 0;
    for (const Op* op = start;; ++op) {
        const bool can_generate =
            is_access(*op) ? can_generate_access(context, *op) : is_event(*op) || gates::Operations::has_circuit(*op);
        if (!can_generate || op - start == most_section_ops) return op;
        add_rows(context, *op, inputs, outputs);
        accesses += is_access(*op) ? 1 : 0;
        noted += noted_rows_of(*op);
        // A run that starts later in the section may read any of them.
        if (inputs.size() + outputs.size() > most_run_rows || accesses > most_run_accesses || noted > most_noted_rows)
            return op;
        if (is_store(*op)) return op + 1;
    }
}

}  // namespace wf::sim
