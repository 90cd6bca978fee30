#include "sim/run/control.hpp"

#include <fmt/format.h>

#include "core/error.hpp"
#include "ptx/opcodes.hpp"
#include "sim/run/batch_events.hpp"
#include "sim/run/events.hpp"
#include "sim/run/handlers.hpp"
#include "sim/run/interpreter.hpp"

namespace wf::sim {
namespace {

constexpr int max_call_depth = 1024;

/// False if the batch must stop. `loop_start` is null for a call.
bool may_go_on(Interpreter& interpreter, const Op& op, const Op* loop_start) {
    if (interpreter.job.stop.stop_requested()) throw Cancelled();
    interpreter.halted = interpreter.batch.number >= interpreter.job.cutoff;
    const CallFrame& frame = interpreter.scheduler.frame();
    // Optimised code tests a loop's condition at its end; unoptimised code jumps back to it.
    const Op& condition = loop_start != nullptr && interpreter.job.program.module->debug ? *loop_start : op;
    const Watchdog::Turn turn{&op, frame.depth, loop_start != nullptr ? &op - loop_start + 1 : 0,
                              interpreter.user_line(condition, frame), interpreter.scheduler.active().first()};
    if (const Watchdog::Turn* blamed = interpreter.watchdog.look(turn)) {
        interpreter.halt(Fault::Kind::timeout, blamed->line, blamed->lane,
                         fmt::format("This {} did not end within the instruction limit, so it is probably endless.",
                                     blamed->length > 0 ? "loop" : "recursion"));
    }
    return !interpreter.halted;
}

const Op* continue_at(Interpreter& interpreter, const Op& op, const Op* target) {
    if (target <= &op) {
        if (interpreter.watchdog.due() && !may_go_on(interpreter, op, target)) return nullptr;
        if (is_about_to_yield(interpreter)) {
            interpreter.idle_polls = interpreter.shuffled_polls = 0;
            return interpreter.scheduler.yield(target);
        }
    }
    return interpreter.scheduler.go_to(target);
}

const Op* part_ways(Interpreter& interpreter, const Op& op, const std::array<LaneSet, 2>& sides) {
    if (sides[0].empty() || sides[1].empty()) return continue_at(interpreter, op, op.targets[sides[0].empty() ? 1 : 0]);
    if (op.immediate != 0) tell_split(interpreter, op, sides[0]);
    const std::size_t first = op.targets[0] < op.targets[1] ? 0 : 1;
    interpreter.scheduler.divide(sides[first], sides[1 - first], op.targets[1 - first]);
    return continue_at(interpreter, op, op.targets[first]);
}

/// Calls `visit(lanes, value)` for each value that the active lanes have, until it returns false.
template <typename Read, typename Visit>
bool for_each_value(Interpreter& interpreter, bool uniform, Read read, Visit visit) {
    LaneSet left = interpreter.scheduler.active();
    if (uniform) return visit(left, read(0));
    while (!left.empty()) {
        const auto value = read(left.first());
        LaneSet same;
        left.for_each([&](std::uint32_t lane) {
            if (read(lane) == value) same.add(lane);
        });
        interpreter.watchdog.charge(left.count());
        left.remove(same);
        if (!visit(same, value)) return false;
    }
    return true;
}

bool enter_function(Interpreter& interpreter, const Op& op, const LaneSet& lanes, std::uint64_t pointer) {
    const DecodedKernel& program = interpreter.job.program;
    const CallFrame& frame = interpreter.scheduler.frame();
    const Routine* target = op.immediate >= 0 ? &program.routines[op.immediate] : nullptr;
    if (const auto found = target != nullptr ? program.callable.end() : program.callable.find(pointer);
        found != program.callable.end())
        target = found->second;
    if (target == nullptr || target->function->is_entry) {
        interpreter.halt(Fault::Kind::trap, interpreter.user_line(op, frame), lanes.first(),
                         "It calls through a pointer that is not the address of a device function.");
        return false;
    }
    const Routine& callee = *target;
    if (frame.depth >= max_call_depth ||
        !interpreter.reserve(frame.first_row + frame.routine->rows + callee.rows + callee.argument_rows,
                             frame.next_stack() + callee.stack_bytes)) {
        interpreter.halt(Fault::Kind::stack_overflow, interpreter.user_line(op, frame), lanes.first(),
                         fmt::format("The stack overflowed {} calls deep, in `{}`. Does the recursion always end?",
                                     frame.depth, ptx::source_name(op.site->function->name)));
        return false;
    }
    if (interpreter.job.interest.calls) tell_call(interpreter, op, lanes, *callee.function);
    interpreter.scheduler.send_into(lanes, op, callee);
    return true;
}

}  // namespace

bool is_about_to_yield(const Interpreter& interpreter) { return interpreter.idle_polls >= polls_before_yield; }

const Op* take_branch(Interpreter& interpreter, const Op& branch, const std::array<LaneMask, max_batch_warps>& chosen,
                      std::size_t target) {
    const LaneSet& active = interpreter.scheduler.active();
    LaneMask any_chosen = 0;
    LaneMask any_other = 0;
    for (std::size_t warp = 0; warp < max_batch_warps; ++warp) {
        any_chosen |= active.masks[warp] & chosen[warp];
        any_other |= active.masks[warp] & ~chosen[warp];
    }
    if (any_chosen == 0 || any_other == 0)
        return continue_at(interpreter, branch, branch.targets[any_other == 0 ? target : 1 - target]);
    std::array<LaneSet, 2> sides;
    for (const std::uint32_t warp : SetBits{active.warps}) {
        sides[target].add(warp, active.masks[warp] & chosen[warp]);
        sides[1 - target].add(warp, active.masks[warp] & ~chosen[warp]);
    }
    return part_ways(interpreter, branch, sides);
}

const Op* run_jump(Interpreter& interpreter, const Op& op) {
    interpreter.charge_block(op);
    return continue_at(interpreter, op, op.targets[0]);
}

const Op* run_branch(Interpreter& interpreter, const Op& op) {
    interpreter.charge_block(op);
    const Row& predicate = interpreter.row(op.in[0]);
    if (predicate.uniform()) return continue_at(interpreter, op, op.targets[predicate[0] != 0 ? 0 : 1]);
    std::array<LaneSet, 2> sides;
    interpreter.kernels.split(predicate, interpreter.scheduler.active(), sides[0], sides[1]);
    return part_ways(interpreter, op, sides);
}

const Op* run_switch(Interpreter& interpreter, const Op& op) {
    interpreter.charge_block(op);
    const Row& choice = interpreter.row(op.in[0]);
    const auto send = [&](const LaneSet& lanes, Word index) {
        if (index >= op.immediate) {
            interpreter.halt(Fault::Kind::trap, interpreter.user_line(op, interpreter.scheduler.frame()), lanes.first(),
                             ptx::no_case_message);
            return false;
        }
        interpreter.scheduler.send(lanes, op.targets[index]);
        return true;
    };
    const bool sent =
        for_each_value(interpreter, choice.uniform(), [&](std::uint32_t lane) { return choice[lane]; }, send);
    return sent ? interpreter.scheduler.resume() : nullptr;
}

const Op* run_call(Interpreter& interpreter, const Op& op) {
    constexpr std::uint64_t call_work = 40;
    interpreter.charge_block(op);
    interpreter.watchdog.charge(call_work);
    if (interpreter.watchdog.due() && !may_go_on(interpreter, op, nullptr)) return nullptr;
    const bool entered = for_each_value(
        interpreter, interpreter.row(op.in[0]).uniform() && interpreter.row(op.in[1]).uniform(),
        [&](std::uint32_t lane) { return interpreter.input_64(op, 0, lane); },
        [&](const LaneSet& lanes, std::uint64_t pointer) { return enter_function(interpreter, op, lanes, pointer); });
    return entered ? interpreter.scheduler.resume() : nullptr;
}

const Op* run_return(Interpreter& interpreter, const Op& op) {
    interpreter.charge_block(op);
    return interpreter.scheduler.return_to_caller();
}

const Op* run_exit(Interpreter& interpreter, const Op& /*op*/) { return interpreter.scheduler.exit(); }

const Op* run_trap(Interpreter& interpreter, const Op& op) {
    const LaneSet& active = interpreter.scheduler.active();
    interpreter.report({Fault::Kind::trap, interpreter.user_line(op, interpreter.scheduler.frame())}, active.first(),
                       active.count(), [] { return ptx::trap_message; });
    return interpreter.scheduler.exit();
}

const Op* run_unsupported(Interpreter& interpreter, const Op& op) {
    const ptx::Instruction& instruction = *op.site->instruction;
    const std::string what = instruction.opcode == "call"
                                 ? fmt::format("the function `{}`", ptx::source_name(instruction.operands[1].name))
                                 : fmt::format("the instruction `{}`", instruction.spelling());
    return interpreter.halt(Fault::Kind::unsupported, interpreter.user_line(op, interpreter.scheduler.frame()),
                            interpreter.scheduler.active().first(),
                            fmt::format("The simulator does not support {}.", what));
}

}  // namespace wf::sim
