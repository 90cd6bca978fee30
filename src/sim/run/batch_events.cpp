#include "sim/run/batch_events.hpp"

#include <algorithm>
#include <limits>

#include "sim/run/interpreter.hpp"

namespace wf::sim {
namespace {

BatchStep step_of(Interpreter& interpreter, const Op& op) {
    return {interpreter.watched_batch, interpreter.scheduler.active(), op.site->function, op.site->instruction,
            interpreter.user_line(op, interpreter.scheduler.frame())};
}

BatchObserver& observer_of(const Interpreter& interpreter, const Op& op) {
    return *interpreter.job.interest.batches[op.mode.variant];
}

bool is_wanted(const Interest& interest, std::uint32_t region) {
    return region != MemoryMap::parameter_region &&
           (region == MemoryMap::stack_region ? interest.local_accesses : interest.accesses);
}

void tell_all(Interpreter& interpreter, const Op& op, const BatchAccess& access) {
    const BatchStep step = step_of(interpreter, op);
    for (BatchObserver* observer : interpreter.job.interest.batches) observer->on_accesses(step, access);
}

/// The lanes go to several regions, or some are dropped.
void tell_mixed_access(Interpreter& interpreter, const Op& op, Access::Kind kind) {
    constexpr std::int64_t furthest = std::numeric_limits<std::int32_t>::max();
    std::array<Word, max_batch_lanes> regions{};
    std::array<Word, regions.size()> words{};
    LaneSet good;
    BatchAccess access{.kind = kind,
                       .size = op.access_size,
                       .good = good,
                       .regions = {regions.data(), Row::full_spread},
                       .words = {words.data(), Row::full_spread},
                       .base = -furthest,
                       .lowest = furthest};
    bool any_wanted = false;
    interpreter.scheduler.active().for_each([&](std::uint32_t lane) {
        const Place place = interpreter.job.memory.locate(interpreter.input_64(op, 0, lane) + op.immediate);
        regions[lane] = place.region;
        words[lane] = static_cast<Word>(std::clamp(place.offset, -furthest, furthest) + furthest);
        any_wanted = any_wanted || is_wanted(interpreter.job.interest, place.region);
        if (judge(interpreter, interpreter.scheduler.frame(), place, access.size, kind) != Verdict::fine) return;
        good.add(lane);
        access.lowest = std::min(access.lowest, place.offset);
        access.highest = std::max(access.highest, place.offset);
    });
    if (any_wanted) tell_all(interpreter, op, access);
}

/// In each real warp, the lanes that choose what its lowest one does.
LaneSet lanes_like_lowest(const Row& choice, const LaneSet& lanes, std::uint32_t warp_width) {
    LaneSet alike;
    std::uint32_t warp_end = 0;
    Word lowest = 0;
    lanes.for_each([&](std::uint32_t lane) {
        if (lane >= warp_end)
            std::tie(warp_end, lowest) = std::pair((lane / warp_width + 1) * warp_width, choice[lane]);
        if (choice[lane] == lowest) alike.add(lane);
    });
    return alike;
}

}  // namespace

void tell_batch_access(Interpreter& interpreter, const Op& op, Access::Kind kind, const CommonRegion& reach) {
    if (!reach.valid) return tell_mixed_access(interpreter, op, kind);
    tell_batch_access(interpreter, op, kind, reach, interpreter.row(op.in[0]), op.repeats_address);
}

void tell_batch_access(Interpreter& interpreter, const Op& op, Access::Kind kind, const CommonRegion& reach, Row words,
                       bool repeats_words) {
    if (!is_wanted(interpreter.job.interest, reach.first.region)) return;
    PerLane<Word> region;
    region.fill(reach.first.region);
    tell_all(interpreter, op,
             {.kind = kind,
              .size = op.access_size,
              .good = interpreter.scheduler.active(),
              .regions = {region.data()},
              .words = words,
              .base = reach.first.offset - reach.lowest,
              .lowest = reach.first.offset,
              .highest = reach.first.offset + reach.length,
              .repeats_words = repeats_words});
}

void tell_batch_texels(Interpreter& interpreter, const Op& op, const TexelLoads& loads) {
    PerLane<Word> region;
    region.fill(loads.region);
    std::array<Word, max_batch_lanes> words = loads.offsets;
    BatchAccess access{.size = loads.size,
                       .good = loads.lanes,
                       .regions = {region.data()},
                       .words = {words.data(), Row::full_spread},
                       .lowest = words[loads.lanes.first()]};
    loads.lanes.for_each([&](std::uint32_t lane) {
        access.lowest = std::min<std::int64_t>(access.lowest, words[lane]);
        access.highest = std::max<std::int64_t>(access.highest, words[lane]);
    });
    const BatchStep step{interpreter.watched_batch, loads.lanes, op.site->function, op.site->instruction,
                         interpreter.user_line(op, interpreter.scheduler.frame())};
    for (BatchObserver* observer : interpreter.job.interest.batches) observer->on_accesses(step, access);
}

void tell_split(Interpreter& interpreter, const Op& branch, const LaneSet& side) {
    for (const std::uint32_t watcher : SetBits{static_cast<std::uint32_t>(branch.immediate)})
        interpreter.job.interest.batches[watcher]->on_split(step_of(interpreter, branch), side);
}

void tell_batch_barrier(Interpreter& interpreter, const Op& op) {
    const auto is_zero = [&](RowSlot slot) { return interpreter.row(slot).uniform() && interpreter.row(slot)[0] == 0; };
    const bool plain =
        static_cast<Barrier>(op.mode.variant) != Barrier::arrive && is_zero(op.in[0]) && is_zero(op.in[1]);
    for (BatchObserver* observer : interpreter.job.interest.batches)
        observer->on_barrier(step_of(interpreter, op), plain);
}

void tell_batch_releases(Interpreter& interpreter, std::uint32_t blocks) {
    for (BatchObserver* observer : interpreter.job.interest.batches)
        observer->on_releases(interpreter.watched_batch, blocks);
}

const Op* run_batch_event(Interpreter& interpreter, const Op& op) {
    std::array<Row, std::tuple_size_v<decltype(Op::in)>> rows;
    for (std::size_t index = 0; index < op.inputs; ++index) rows[index] = interpreter.row(op.in[index]);
    op.event(interpreter, op, std::span(rows).first(op.inputs));
    return &op + 1;
}

void tell_run(Interpreter& interpreter, const Op& op, std::span<const Row> /*none*/) {
    observer_of(interpreter, op).on_run(step_of(interpreter, op));
}

void tell_switch(Interpreter& interpreter, const Op& op, std::span<const Row> index) {
    if (index[0].uniform()) return;
    const LaneSet side =
        lanes_like_lowest(index[0], interpreter.scheduler.active(), interpreter.watched_batch.warp_width());
    observer_of(interpreter, op).on_split(step_of(interpreter, op), side);
}

void tell_counts(Interpreter& interpreter, const Op& op, std::span<const Row> counts) {
    observer_of(interpreter, op).on_counts(step_of(interpreter, op), counts[0]);
}

void tell_operands(Interpreter& interpreter, const Op& op, std::span<const Row> words) {
    observer_of(interpreter, op).on_operands(step_of(interpreter, op), words);
}

void tell_unset(Interpreter& interpreter, const Op& op, std::span<const Row> /*none*/) {
    observer_of(interpreter, op).on_unset(step_of(interpreter, op));
}

}  // namespace wf::sim
