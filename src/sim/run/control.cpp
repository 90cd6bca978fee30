#include <fmt/format.h>

#include "core/error.hpp"
#include "ptx/opcodes.hpp"
#include "sim/run/events.hpp"
#include "sim/run/handlers.hpp"
#include "sim/run/machine.hpp"

namespace wf::sim {
namespace {

constexpr int max_call_depth = 1024;
constexpr std::uint32_t polls_before_yield = 4;

/// False if the batch must stop. `loop_start` is null for a call.
bool may_go_on(Machine& machine, const Op& op, const Op* loop_start) {
    if (machine.job.stop.stop_requested()) throw Cancelled();
    machine.halted = machine.batch.number >= machine.job.cutoff;
    const Frame& frame = machine.scheduler.frame();
    // Optimised code tests a loop's condition at its end; unoptimised code jumps back to it.
    const Op& condition = loop_start != nullptr && machine.job.program.module->debug ? *loop_start : op;
    const Watchdog::Turn turn{&op, frame.depth, loop_start != nullptr ? &op - loop_start + 1 : 0,
                              machine.user_line(condition, frame), machine.scheduler.active().first()};
    if (const Watchdog::Turn* blamed = machine.watchdog.look(turn)) {
        machine.halt(Fault::Kind::timeout, blamed->line, blamed->lane,
                     fmt::format("This {} did not end within the instruction limit, so it is probably endless.",
                                 blamed->length > 0 ? "loop" : "recursion"));
    }
    return !machine.halted;
}

const Op* continue_at(Machine& machine, const Op& op, const Op* target) {
    if (target <= &op) {
        if (machine.watchdog.due() && !may_go_on(machine, op, target)) return nullptr;
        if (machine.idle_polls >= polls_before_yield) {
            machine.idle_polls = 0;
            return machine.scheduler.yield(target);
        }
    }
    return machine.scheduler.go_to(target);
}

/// Calls `visit(lanes, value)` for each value that the active lanes have, until it returns false.
template <typename Read, typename Visit>
bool for_each_value(Machine& machine, bool uniform, Read read, Visit visit) {
    LaneSet left = machine.scheduler.active();
    if (uniform) return visit(left, read(0));
    while (!left.empty()) {
        const auto value = read(left.first());
        LaneSet same;
        left.for_each([&](std::uint32_t lane) {
            if (read(lane) == value) same.add(lane);
        });
        machine.watchdog.charge(left.count());
        left.remove(same);
        if (!visit(same, value)) return false;
    }
    return true;
}

bool enter_function(Machine& machine, const Op& op, const LaneSet& lanes, std::uint64_t pointer) {
    const std::vector<Routine>& routines = machine.job.program.routines;
    const Frame& frame = machine.scheduler.frame();
    const std::uint64_t index = pointer - address::of_function(0);
    if (index >= routines.size() || routines[index].ops.empty() || routines[index].function->is_entry) {
        machine.halt(Fault::Kind::trap, machine.user_line(op, frame), lanes.first(),
                     "It calls through a pointer that is not the address of a device function.");
        return false;
    }
    const Routine& callee = routines[index];
    if (frame.depth >= max_call_depth ||
        !machine.reserve(frame.first_row + frame.routine->rows + callee.rows + callee.argument_rows,
                         frame.next_stack() + callee.stack_bytes)) {
        machine.halt(Fault::Kind::stack_overflow, machine.user_line(op, frame), lanes.first(),
                     fmt::format("The stack overflowed {} calls deep, in `{}`. Does the recursion always end?",
                                 frame.depth, ptx::source_name(op.site->function->name)));
        return false;
    }
    if (machine.job.interest.calls) tell_call(machine, op, lanes, *callee.function);
    machine.scheduler.send_into(lanes, op, callee);
    return true;
}

}  // namespace

const Op* run_jump(Machine& machine, const Op& op) {
    machine.charge_block(op);
    return continue_at(machine, op, op.targets[0]);
}

const Op* run_branch(Machine& machine, const Op& op) {
    machine.charge_block(op);
    const Row& predicate = machine.row(op.in[0]);
    if (predicate.uniform()) return continue_at(machine, op, op.targets[predicate[0] != 0 ? 0 : 1]);
    std::array<LaneSet, 2> sides;
    machine.kernels.split(predicate, machine.scheduler.active(), sides[0], sides[1]);
    if (sides[0].empty() || sides[1].empty()) return continue_at(machine, op, op.targets[sides[0].empty() ? 1 : 0]);
    const std::size_t first = op.targets[0] < op.targets[1] ? 0 : 1;
    machine.scheduler.divide(sides[first], sides[1 - first], op.targets[1 - first]);
    return continue_at(machine, op, op.targets[first]);
}

const Op* run_switch(Machine& machine, const Op& op) {
    machine.charge_block(op);
    const Row& choice = machine.row(op.in[0]);
    const auto send = [&](const LaneSet& lanes, Word index) {
        if (index >= op.immediate) {
            machine.halt(Fault::Kind::trap, machine.user_line(op, machine.scheduler.frame()), lanes.first(),
                         ptx::no_case_message);
            return false;
        }
        machine.scheduler.send(lanes, op.targets[index]);
        return true;
    };
    const bool sent = for_each_value(machine, choice.uniform(), [&](std::uint32_t lane) { return choice[lane]; }, send);
    return sent ? machine.scheduler.resume() : nullptr;
}

const Op* run_call(Machine& machine, const Op& op) {
    constexpr std::uint64_t call_work = 40;
    machine.charge_block(op);
    machine.watchdog.charge(call_work);
    if (machine.watchdog.due() && !may_go_on(machine, op, nullptr)) return nullptr;
    const bool entered = for_each_value(
        machine, machine.row(op.in[0]).uniform() && machine.row(op.in[1]).uniform(),
        [&](std::uint32_t lane) { return machine.input_64(op, 0, lane); },
        [&](const LaneSet& lanes, std::uint64_t pointer) { return enter_function(machine, op, lanes, pointer); });
    return entered ? machine.scheduler.resume() : nullptr;
}

const Op* run_return(Machine& machine, const Op& op) {
    machine.charge_block(op);
    return machine.scheduler.return_to_caller();
}

const Op* run_exit(Machine& machine, const Op& /*op*/) { return machine.scheduler.exit(); }

const Op* run_trap(Machine& machine, const Op& op) {
    const LaneSet& active = machine.scheduler.active();
    machine.report({Fault::Kind::trap, machine.user_line(op, machine.scheduler.frame())}, active.first(),
                   active.count(), [] { return ptx::trap_message; });
    return machine.scheduler.exit();
}

const Op* run_unsupported(Machine& machine, const Op& op) {
    const ptx::Instruction& instruction = *op.site->instruction;
    const std::string what = instruction.opcode == "call"
                                 ? fmt::format("the function `{}`", ptx::source_name(instruction.operands[1].name))
                                 : fmt::format("the instruction `{}`", instruction.spelling());
    return machine.halt(Fault::Kind::unsupported, machine.user_line(op, machine.scheduler.frame()),
                        machine.scheduler.active().first(), fmt::format("The simulator does not support {}.", what));
}

}  // namespace wf::sim
