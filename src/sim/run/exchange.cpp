#include <span>

#include "sim/run/events.hpp"
#include "sim/run/handlers.hpp"
#include "sim/run/interpreter.hpp"
#include "sim/run/sync.hpp"

namespace wf::sim {
namespace {

using WarpValues = PerLane<std::uint64_t>;

struct Exchanged {
    Word value = 0;
    bool flag = false;
};

/// Lanes of one warp that name the same members.
struct WarpGroup {
    std::uint32_t warp = 0;
    LaneMask lanes = 0;
    LaneMask members = 0;  ///< Those that have not exited.
};

/// Where each lane of a warp reads from in a shuffle.
struct ShufflePlan {
    PerLane<std::uint8_t> sources;
    PerLane<Word> in_range;
};

bool is_shuffle(Exchange kind) { return kind >= Exchange::shuffle_up && kind <= Exchange::shuffle_index; }

ShufflePlan plan_shuffle(Exchange kind, const Word* amounts, const Word* clamps) {
    ShufflePlan plan{};
    for (int lane = 0; lane < warp_size; ++lane) {
        const auto step = static_cast<int>(amounts[lane] % warp_lanes);
        const auto segment = static_cast<int>(clamps[lane] >> 8 & 31);
        const int bound = (lane & segment) | (static_cast<int>(clamps[lane] & 31) & ~segment);
        int source = (lane & segment) | (step & ~segment);
        if (kind == Exchange::shuffle_up) source = lane - step;
        if (kind == Exchange::shuffle_down) source = lane + step;
        if (kind == Exchange::shuffle_butterfly) source = lane ^ step;
        const bool inside = kind == Exchange::shuffle_up ? source >= bound : source <= bound;
        plan.sources[lane] = static_cast<std::uint8_t>(inside ? source : lane);
        plan.in_range[lane] = inside ? all_lanes : 0;
    }
    return plan;
}

LaneMask lanes_with(const WarpValues& values, LaneMask among, std::uint64_t value) {
    LaneMask found = 0;
    for (const std::uint32_t lane : SetBits{among}) found |= static_cast<LaneMask>(values[lane] == value) << lane;
    return found;
}

/// The result of the operations that give every lane the same one.
Exchanged poll_members(const Op& op, const WarpValues& values, LaneMask members) {
    if (members == 0) return {};
    const LaneMask ballot = members & ~lanes_with(values, members, 0);
    const auto truth = [](bool holds) { return Exchanged{holds ? all_lanes : 0}; };
    const std::uint64_t first = values[*SetBits{members}];
    switch (static_cast<Exchange>(op.mode.variant)) {
    case Exchange::vote_all: return truth(ballot == members);
    case Exchange::vote_any: return truth(ballot != 0);
    case Exchange::vote_uniform: return truth(ballot == 0 || ballot == members);
    case Exchange::match_all:
        return lanes_with(values, members, first) == members ? Exchanged{members, true} : Exchanged{};
    default: return {ballot};
    }
}

void offer(Interpreter& interpreter, const LaneGroup& group, std::uint32_t warp, LaneMask lanes, WarpValues& values) {
    const Row low = interpreter.row(group.at->in[1], *group.frame);
    const Row high = interpreter.row(group.at->in[2], *group.frame);
    for (const std::uint32_t lane : SetBits{lanes & group.lanes.masks[warp]}) {
        values[lane] = std::uint64_t{high[warp * warp_lanes + lane]} << 32 | low[warp * warp_lanes + lane];
    }
}

void receive(Interpreter& interpreter, const Op& op, const CallFrame& frame, const WarpGroup& party,
             const WarpValues& values) {
    const auto kind = static_cast<Exchange>(op.mode.variant);
    if (kind == Exchange::sync) return;
    Row& value = interpreter.row(op.out[0], frame);
    Row& flag = interpreter.row(op.out[1], frame);
    value.spread_out(interpreter.lanes);
    flag.spread_out(interpreter.lanes);
    const bool shuffles = is_shuffle(kind);
    const ShufflePlan plan = shuffles ? plan_shuffle(kind, interpreter.row(op.in[3], frame).warp(party.warp),
                                                     interpreter.row(op.in[4], frame).warp(party.warp))
                                      : ShufflePlan{};
    Exchanged result = shuffles ? Exchanged{} : poll_members(op, values, party.members);
    for (const std::uint32_t lane : SetBits{party.lanes}) {
        const std::uint32_t at = party.warp * warp_lanes + lane;
        if (shuffles) result = {static_cast<Word>(values[plan.sources[lane]]), plan.in_range[lane] != 0};
        if (kind == Exchange::match_any) result = {lanes_with(values, party.members, values[lane])};
        value.words[at] = result.value;
        flag.words[at] = result.flag ? all_lanes : 0;
    }
}

/// Calls `visit(party, mask)` for each party among those lanes of a warp.
template <typename Visit>
void for_each_party(Interpreter& interpreter, const LaneGroup& group, std::uint32_t warp, LaneMask lanes, Visit visit) {
    const Row& masks = interpreter.row(group.at->in[0], *group.frame);
    while (lanes != 0) {
        const LaneMask mask = masks[warp * warp_lanes + *SetBits{lanes}];
        const LaneMask same = lanes_holding(masks, warp, lanes, mask);
        lanes &= ~same;
        visit(WarpGroup{warp, same, mask & interpreter.scheduler.alive().masks[warp]}, mask);
    }
}

/// Completes the op for one warp of a group, if all the members that its lanes name are in that group.
bool exchange_within(Interpreter& interpreter, const LaneGroup& group, std::uint32_t warp) {
    const LaneMask lanes = group.lanes.masks[warp];
    LaneMask needed = 0;
    for_each_party(interpreter, group, warp, lanes, [&](const WarpGroup& party, LaneMask) { needed |= party.members; });
    if ((needed & ~lanes) != 0) return false;
    if (interpreter.job.interest.syncs) {
        LaneSet passing;
        passing.add(warp, lanes);
        tell_sync(interpreter, *group.at, *group.frame, passing);
    }
    if (group.at->outputs == 0) return true;
    WarpValues values{};
    offer(interpreter, group, warp, lanes, values);
    for_each_party(interpreter, group, warp, lanes, [&](const WarpGroup& party, LaneMask) {
        receive(interpreter, *group.at, *group.frame, party, values);
    });
    return true;
}

/// The usual shuffle: whole warps that all move their values in the same way. False if it is any other.
bool shuffle_whole_warps(Interpreter& interpreter, const Op& op) {
    const auto kind = static_cast<Exchange>(op.mode.variant);
    const LaneSet& active = interpreter.scheduler.active();
    const Row& amount = interpreter.row(op.in[3]);
    const Row& clamp = interpreter.row(op.in[4]);
    if (!is_shuffle(kind) || interpreter.job.interest.syncs || !amount.uniform() || !clamp.uniform() ||
        active.count() != warp_lanes * std::popcount(active.warps)) {
        return false;
    }
    const ShufflePlan plan = plan_shuffle(kind, amount.words, clamp.words);
    Word* const results = interpreter.lane_output(op, 0);
    Word* const flags = interpreter.lane_output(op, 1);
    for (const std::uint32_t warp : SetBits{active.warps}) {
        PerLane<Word> values;
        std::copy_n(interpreter.row(op.in[1]).warp(warp), warp_lanes, values.begin());
        std::ranges::transform(plan.sources, results + warp * warp_lanes,
                               [&](std::uint8_t source) { return values[source]; });
        std::ranges::copy(plan.in_range, flags + warp * warp_lanes);
    }
    return true;
}

/// Since Volta, members may reach different instructions, so long as those are of one kind and name one mask.
void exchange_across(Interpreter& interpreter, const Op& op, const WarpGroup& party, LaneMask mask, LaneSet& freed) {
    const auto share = [&](const LaneGroup& group) -> LaneMask {
        if (group.at->run != run_exchange || group.at->mode.variant != op.mode.variant) return 0;
        return lanes_holding(interpreter.row(group.at->in[0], *group.frame), party.warp, group.lanes.masks[party.warp],
                             mask);
    };
    const std::vector<LaneGroup>& blocked = interpreter.scheduler.blocked();
    LaneMask present = 0;
    for (const LaneGroup& group : blocked) present |= share(group);
    if ((party.members & ~present) != 0) return;
    WarpValues values{};
    for (const LaneGroup& group : blocked) {
        if (share(group) != 0) offer(interpreter, group, party.warp, present, values);
    }
    for (const LaneGroup& group : blocked) {
        LaneSet passing;
        passing.add(party.warp, share(group));
        if (passing.empty()) continue;
        if (interpreter.job.interest.syncs) tell_sync(interpreter, *group.at, *group.frame, passing);
        receive(interpreter, *group.at, *group.frame, {party.warp, passing.masks[party.warp], party.members}, values);
    }
    freed.add(party.warp, present);
}

}  // namespace

const Op* run_exchange(Interpreter& interpreter, const Op& op) {
    constexpr std::uint64_t warp_work = 64;
    Scheduler& scheduler = interpreter.scheduler;
    interpreter.charge_block(op);
    interpreter.watchdog.charge(warp_work * std::popcount(scheduler.active().warps));
    if (shuffle_whole_warps(interpreter, op)) return scheduler.go_to(op.targets[0]);
    const LaneGroup group = scheduler.running(op);
    LaneSet done;
    for (const std::uint32_t warp : SetBits{group.lanes.warps}) {
        if (exchange_within(interpreter, group, warp)) done.add(warp, group.lanes.masks[warp]);
    }
    if (done.warps == group.lanes.warps) return scheduler.go_to(op.targets[0]);
    if (!done.empty()) {
        LaneSet waiting = group.lanes;
        waiting.remove(done);
        scheduler.divide(waiting, done, op.targets[0]);
    }
    return scheduler.block(op);
}

LaneSet complete_exchanges(Interpreter& interpreter) {
    LaneSet freed;
    for (const LaneGroup& group : interpreter.scheduler.blocked()) {
        if (group.at->run != run_exchange) continue;
        for (const std::uint32_t warp : SetBits{group.lanes.warps}) {
            for_each_party(interpreter, group, warp, group.lanes.masks[warp] & ~freed.masks[warp],
                           [&](const WarpGroup& party, LaneMask mask) {
                               exchange_across(interpreter, *group.at, party, mask, freed);
                           });
        }
    }
    return freed;
}

}  // namespace wf::sim
