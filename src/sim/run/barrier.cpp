#include <fmt/format.h>

#include <span>
#include <vector>

#include "sim/run/events.hpp"
#include "sim/run/handlers.hpp"
#include "sim/run/interpreter.hpp"
#include "sim/run/sync.hpp"

namespace wf::sim {
namespace {

/// Who is at one barrier of one block.
struct Tally {
    std::uint32_t threads = 0;
    std::uint32_t votes = 0;
    std::uint32_t expected = 0;  ///< 0 for every thread that has not exited.
    std::uint32_t warps = 0;
    bool complete = false;
};

Word barrier_result(Barrier kind, const Tally& tally) {
    if (kind == Barrier::count) return tally.votes;
    return (kind == Barrier::all ? tally.votes == tally.threads : tally.votes != 0) ? all_lanes : 0;
}

std::size_t tally_index(Interpreter& interpreter, const Op& op, const CallFrame& frame, std::uint32_t lane) {
    return lane / interpreter.job.batching.stride() * barriers_in_block +
           interpreter.row(op.in[0], frame)[lane] % barriers_in_block;
}

template <typename Visit>
void for_each_at_barrier(Interpreter& interpreter, Visit visit) {
    for (const LaneGroup& group : interpreter.scheduler.blocked()) {
        if (group.at->run != run_barrier) continue;
        group.lanes.for_each(
            [&](std::uint32_t lane) { visit(group, lane, tally_index(interpreter, *group.at, *group.frame, lane)); });
    }
}

LaneSet complete_barriers(Interpreter& interpreter) {
    std::vector<Tally> tallies(interpreter.batch.blocks * barriers_in_block);
    std::vector<std::uint32_t> alive(interpreter.batch.blocks);
    const bool any_arrivals = !interpreter.arrivals.empty();
    interpreter.scheduler.alive().for_each(
        [&](std::uint32_t lane) { ++alive[lane / interpreter.job.batching.stride()]; });
    for_each_at_barrier(interpreter, [&](const LaneGroup& group, std::uint32_t lane, std::size_t index) {
        Tally& tally = tallies[index];
        ++tally.threads;
        tally.warps |= 1U << lane / warp_lanes;
        tally.expected = interpreter.row(group.at->in[1], *group.frame)[lane];
        tally.votes += interpreter.row(group.at->in[2], *group.frame)[lane] & 1;
    });
    for (std::size_t index = 0; index < tallies.size(); ++index) {
        Tally& tally = tallies[index];
        // A stated count is of whole warps.
        const std::uint32_t arrived =
            (any_arrivals ? interpreter.arrivals[index] : 0) + warp_lanes * std::popcount(tally.warps);
        tally.complete = tally.threads != 0 && (tally.threads == alive[index / barriers_in_block] ||
                                                (tally.expected != 0 && arrived >= tally.expected));
        if (!tally.complete) continue;
        if (any_arrivals) interpreter.arrivals[index] = 0;
        if (interpreter.job.observer != nullptr) tell_release(interpreter, index % barriers_in_block);
    }
    LaneSet freed;
    for_each_at_barrier(interpreter, [&](const LaneGroup& group, std::uint32_t lane, std::size_t index) {
        if (!tallies[index].complete) return;
        freed.add(lane);
        if (group.at->outputs == 0) return;
        Row& result = interpreter.row(group.at->out[0], *group.frame);
        result.spread_out(interpreter.lanes);
        result.words[lane] = barrier_result(static_cast<Barrier>(group.at->mode.variant), tallies[index]);
    });
    return freed;
}

}  // namespace

const Op* report_deadlock(Interpreter& interpreter) {
    const std::vector<LaneGroup>& blocked = interpreter.scheduler.blocked();
    const auto in_warp_sync =
        std::ranges::find_if(blocked, [](const LaneGroup& g) { return g.at->run == run_exchange; });
    const LaneGroup& group = in_warp_sync != blocked.end() ? *in_warp_sync : blocked.front();
    const std::uint32_t lane = group.lanes.first();
    const std::string message =
        in_warp_sync != blocked.end()
            ? fmt::format("It waits for the lanes in the mask {:#010x}, and some of them are waiting somewhere else.",
                          interpreter.row(group.at->in[0], *group.frame)[lane])
            : "It waits at a barrier that the other threads of its block will never reach.";
    return interpreter.halt(Fault::Kind::deadlock, interpreter.user_line(*group.at, *group.frame), lane, message);
}

bool release_barriers(Interpreter& interpreter) {
    if (interpreter.scheduler.blocked().empty()) return false;
    interpreter.watchdog.charge(interpreter.lanes);
    const LaneSet freed = complete_barriers(interpreter);
    interpreter.scheduler.release(freed);
    return !freed.empty();
}

const Op* run_barrier(Interpreter& interpreter, const Op& op) {
    Scheduler& scheduler = interpreter.scheduler;
    const LaneSet& active = scheduler.active();
    interpreter.charge_block(op);
    if (interpreter.job.observer != nullptr) tell_arrival(interpreter, op);
    const auto kind = static_cast<Barrier>(op.mode.variant);
    if (kind == Barrier::arrive) {
        interpreter.arrivals.resize(interpreter.batch.blocks * barriers_in_block);
        for (const std::uint32_t warp : SetBits{active.warps}) {
            const std::uint32_t lane = warp * warp_lanes + *SetBits{active.masks[warp]};
            interpreter.arrivals[tally_index(interpreter, op, scheduler.frame(), lane)] += warp_lanes;
        }
        return scheduler.go_to(op.targets[0]);
    }
    const Row& number = interpreter.row(op.in[0]);
    if (kind != Barrier::sync || !scheduler.converged() || !number.uniform() || !interpreter.arrivals.empty()) {
        return scheduler.block(op);
    }
    if (interpreter.job.observer != nullptr) tell_release_of_all(interpreter, number[0] % barriers_in_block);
    return op.targets[0];
}

const Op* resume_waiting(Interpreter& interpreter) {
    Scheduler& scheduler = interpreter.scheduler;
    while (!scheduler.blocked().empty()) {
        interpreter.watchdog.charge(8 * interpreter.lanes);
        LaneSet freed = complete_exchanges(interpreter);
        if (freed.empty()) freed = complete_barriers(interpreter);
        if (freed.empty()) break;
        scheduler.release(freed);
        // Freed lanes that exit at once leave nothing to run, but may complete another wait.
        if (const Op* next = scheduler.resume()) return next;
    }
    scheduler.wake();
    const Op* const next = scheduler.resume();
    return next != nullptr || scheduler.blocked().empty() ? next : report_deadlock(interpreter);
}

}  // namespace wf::sim
