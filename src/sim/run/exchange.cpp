#include <span>

#include "sim/run/access.hpp"
#include "sim/run/events.hpp"
#include "sim/run/handlers.hpp"
#include "sim/run/machine.hpp"
#include "sim/run/sync.hpp"

namespace wf::sim {
namespace {

using WarpValues = PerLane<std::uint64_t>;

struct Exchanged {
    Word value = 0;
    bool flag = false;
};

/// Lanes of one warp that name the same members.
struct Party {
    std::uint32_t warp = 0;
    LaneMask lanes = 0;
    LaneMask members = 0;  ///< Those that have not exited.
};

Exchanged shuffle(Exchange kind, const WarpValues& values, int lane, Word amount, Word clamp) {
    const int step = static_cast<int>(amount % warp_lanes);
    const int segment = static_cast<int>(clamp >> 8 & 31);
    const int bound = (lane & segment) | (static_cast<int>(clamp & 31) & ~segment);
    int source = (lane & segment) | (step & ~segment);
    if (kind == Exchange::shuffle_up) source = lane - step;
    if (kind == Exchange::shuffle_down) source = lane + step;
    if (kind == Exchange::shuffle_butterfly) source = lane ^ step;
    const bool in_range = kind == Exchange::shuffle_up ? source >= bound : source <= bound;
    return {static_cast<Word>(values[in_range ? source : lane]), in_range};
}

LaneMask lanes_with(const WarpValues& values, LaneMask among, std::uint64_t value) {
    LaneMask found = 0;
    for (const std::uint32_t lane : Ones{among}) found |= static_cast<LaneMask>(values[lane] == value) << lane;
    return found;
}

/// The result of the operations that give every lane the same one.
Exchanged poll_members(const Op& op, const WarpValues& values, LaneMask members) {
    if (members == 0) return {};
    const LaneMask ballot = members & ~lanes_with(values, members, 0);
    const auto truth = [](bool holds) { return Exchanged{holds ? all_lanes : 0}; };
    std::uint64_t first = values[*Ones{members}];
    switch (static_cast<Exchange>(op.mode.variant)) {
    case Exchange::vote_all: return truth(ballot == members);
    case Exchange::vote_any: return truth(ballot != 0);
    case Exchange::vote_uniform: return truth(ballot == 0 || ballot == members);
    case Exchange::match_all:
        return lanes_with(values, members, first) == members ? Exchanged{members, true} : Exchanged{};
    case Exchange::reduce:
        for (const std::uint32_t lane : Ones{members & (members - 1)}) {
            first = combine(static_cast<Atomic>(op.immediate), op.mode, first, values[lane], 0);
        }
        return {static_cast<Word>(first)};
    default: return {ballot};
    }
}

void offer(Machine& machine, const Group& group, std::uint32_t warp, LaneMask lanes, WarpValues& values) {
    const Row low = machine.row(group.at->in[1], *group.frame);
    const Row high = machine.row(group.at->in[2], *group.frame);
    for (const std::uint32_t lane : Ones{lanes & group.lanes.masks[warp]}) {
        values[lane] = std::uint64_t{high[warp * warp_lanes + lane]} << 32 | low[warp * warp_lanes + lane];
    }
}

void receive(Machine& machine, const Op& op, const Frame& frame, const Party& party, const WarpValues& values) {
    const auto kind = static_cast<Exchange>(op.mode.variant);
    if (kind == Exchange::sync) return;
    Row& value = machine.row(op.out[0], frame);
    Row& flag = machine.row(op.out[1], frame);
    value.spread_out(machine.lanes);
    flag.spread_out(machine.lanes);
    const Row amount = machine.row(op.in[3], frame);
    const Row clamp = machine.row(op.in[4], frame);
    const bool shuffles = kind <= Exchange::shuffle_index;
    Exchanged result = shuffles ? Exchanged{} : poll_members(op, values, party.members);
    for (const std::uint32_t lane : Ones{party.lanes}) {
        const std::uint32_t at = party.warp * warp_lanes + lane;
        if (shuffles) result = shuffle(kind, values, static_cast<int>(lane), amount[at], clamp[at]);
        if (kind == Exchange::match_any) result = {lanes_with(values, party.members, values[lane])};
        value.words[at] = result.value;
        flag.words[at] = result.flag ? all_lanes : 0;
    }
}

/// Calls `visit(party, mask)` for each party among those lanes of a warp.
template <typename Visit>
void for_each_party(Machine& machine, const Group& group, std::uint32_t warp, LaneMask lanes, Visit visit) {
    const Row& masks = machine.row(group.at->in[0], *group.frame);
    while (lanes != 0) {
        const LaneMask mask = masks[warp * warp_lanes + *Ones{lanes}];
        const LaneMask same = lanes_holding(masks, warp, lanes, mask);
        lanes &= ~same;
        visit(Party{warp, same, mask & machine.scheduler.alive().masks[warp]}, mask);
    }
}

/// Completes the op for one warp of a group, if all the members that its lanes name are in that group.
bool exchange_within(Machine& machine, const Group& group, std::uint32_t warp) {
    const LaneMask lanes = group.lanes.masks[warp];
    LaneMask needed = 0;
    for_each_party(machine, group, warp, lanes, [&](const Party& party, LaneMask) { needed |= party.members; });
    if ((needed & ~lanes) != 0) return false;
    if (machine.job.interest.syncs) {
        LaneSet passing;
        passing.add(warp, lanes);
        tell_sync(machine, *group.at, *group.frame, passing);
    }
    if (group.at->outputs == 0) return true;
    WarpValues values{};
    offer(machine, group, warp, lanes, values);
    for_each_party(machine, group, warp, lanes,
                   [&](const Party& party, LaneMask) { receive(machine, *group.at, *group.frame, party, values); });
    return true;
}

/// Since Volta, members may reach different instructions, so long as those are of one kind and name one mask.
void exchange_across(Machine& machine, const Op& op, const Party& party, LaneMask mask, LaneSet& freed) {
    const auto share = [&](const Group& group) -> LaneMask {
        if (group.at->run != run_exchange || group.at->mode.variant != op.mode.variant) return 0;
        return lanes_holding(machine.row(group.at->in[0], *group.frame), party.warp, group.lanes.masks[party.warp],
                             mask);
    };
    const std::vector<Group>& blocked = machine.scheduler.blocked();
    LaneMask present = 0;
    for (const Group& group : blocked) present |= share(group);
    if ((party.members & ~present) != 0) return;
    WarpValues values{};
    for (const Group& group : blocked) {
        if (share(group) != 0) offer(machine, group, party.warp, present, values);
    }
    for (const Group& group : blocked) {
        LaneSet passing;
        passing.add(party.warp, share(group));
        if (passing.empty()) continue;
        if (machine.job.interest.syncs) tell_sync(machine, *group.at, *group.frame, passing);
        receive(machine, *group.at, *group.frame, {party.warp, passing.masks[party.warp], party.members}, values);
    }
    freed.add(party.warp, present);
}

}  // namespace

const Op* run_exchange(Machine& machine, const Op& op) {
    constexpr std::uint64_t warp_work = 64;
    Scheduler& scheduler = machine.scheduler;
    machine.charge_block(op);
    machine.watchdog.charge(warp_work * std::popcount(scheduler.active().warps));
    const Group group = scheduler.running(op);
    LaneSet done;
    for (const std::uint32_t warp : Ones{group.lanes.warps}) {
        if (exchange_within(machine, group, warp)) done.add(warp, group.lanes.masks[warp]);
    }
    if (done.warps == group.lanes.warps) return scheduler.go_to(op.targets[0]);
    if (!done.empty()) {
        LaneSet waiting = group.lanes;
        waiting.remove(done);
        scheduler.divide(waiting, done, op.targets[0]);
    }
    return scheduler.block(op);
}

LaneSet complete_exchanges(Machine& machine) {
    LaneSet freed;
    for (const Group& group : machine.scheduler.blocked()) {
        if (group.at->run != run_exchange) continue;
        for (const std::uint32_t warp : Ones{group.lanes.warps}) {
            for_each_party(
                machine, group, warp, group.lanes.masks[warp] & ~freed.masks[warp],
                [&](const Party& party, LaneMask mask) { exchange_across(machine, *group.at, party, mask, freed); });
        }
    }
    return freed;
}

}  // namespace wf::sim
