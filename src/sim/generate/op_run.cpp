#include "sim/generate/op_run.hpp"

#include <set>

#include "sim/generate/operations.hpp"
#include "sim/memory.hpp"
#include "sim/run/handlers.hpp"

namespace wf::sim {
namespace {

/// More would not fit the processor's cache of decoded instructions.
constexpr std::size_t most_run_ops = 192;

/// Whether the rest of the block reads the scratch row as it is before that op.
bool is_read_later(const Op* op, RowSlot row) {
    for (;; ++op) {
        if (holds(rows_read_by(*op), row)) return true;
        if (holds(rows_written_by(*op), row) || op->cost != 0) return false;
    }
}

}  // namespace

OpRun::OpRun(const DecodedKernel& decoded, const Routine& owner, const Op* start, InstructionSet target,
             bool takes_loads)
    : program(decoded), routine(owner), set(target), ops(start, 0) {
    for (const Op* op = start; can_take(*op, takes_loads); ops = {start, ++op}) {
        for (const RowSlot row : rows_read_by(*op))
            if (!holds(outputs, row) && !holds(inputs, row) && !constant_in(row)) inputs.push_back(row);
        for (const RowSlot row : rows_written_by(*op))
            if (!holds(outputs, row)) outputs.push_back(row);
        if (op->run == run_load) loads.push_back(op);
        rounded_ops += op->inner != nullptr ? 1 : 0;
        may_merge = may_merge || op->merges;
    }
    std::erase_if(outputs, [this](RowSlot row) { return row < 0 && !is_read_later(end(), row); });
    decides_branch = end()->run == run_branch && holds(outputs, end()->in[0]);
    if (decides_branch && loads.empty()) find_loop();
}

bool OpRun::can_take(const Op& op, bool takes_loads) const {
    constexpr std::int64_t furthest_constant = 1 << 24;
    if (ops.size() == most_run_ops || inputs.size() + op.inputs > most_run_rows ||
        outputs.size() + op.outputs > most_run_rows)
        return false;
    if (op.run != run_load) return gates::Operations::has_circuit(op, set);
    return takes_loads && loads.size() < most_run_loads && static_cast<Ordering>(op.mode.variant) == Ordering::weak &&
           std::has_single_bit(op.access_size) && op.immediate > -furthest_constant &&
           op.immediate < furthest_constant && constant_in(op.in[1]) != address::high_word(address::stack_zone);
}

void OpRun::find_loop() {
    for (const std::size_t target : {0, 1}) {
        // Lanes that leave must wait for the rest, and count as waiting.
        const Op* const other = end()->targets[1 - target];
        if (end()->targets[target] == ops.data() && other > end() && other->run != run_exit) loop_target = target;
    }
}

std::optional<Word> OpRun::constant_in(RowSlot row) const {
    if (row >= 0 || program.fixed[~row].kind != FixedRow::Kind::constant) return std::nullopt;
    return program.fixed[~row].value;
}

bool OpRun::is_read_after_loop(RowSlot row) const {
    if (row < 0) return false;
    // An observer may read any register.
    if (!routine.registers.empty()) return true;
    std::set<const Op*> seen;
    std::vector<const Op*> pending{end()->targets[1 - loop_target.value_or(0)]};
    while (!pending.empty()) {
        const Op* op = pending.back();
        pending.pop_back();
        if (!seen.insert(op).second) continue;
        for (;; ++op) {
            if (holds(rows_read_by(*op), row) || op->run == run_call || op->run == run_return) return true;
            if (holds(rows_written_by(*op), row)) break;
            if (op->cost == 0) continue;
            pending.insert(pending.end(), op->targets, op->targets + op->target_count);
            break;
        }
    }
    return false;
}

}  // namespace wf::sim
