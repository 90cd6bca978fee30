#include "inspect/memory/source_probe.hpp"

#include <algorithm>
#include <utility>

#include "inspect/memory/machine.hpp"
#include "ptx/opcodes.hpp"
#include "sim/run/lanes.hpp"

namespace wf::inspect {
namespace {

/// The lane that a `shfl` reads from, as the PTX manual defines it.
int shuffle_source(const ptx::Instruction& shuffle, int lane, std::uint64_t amount, std::uint64_t clamp) {
    const auto step = static_cast<int>(amount % warp_size);
    const auto segment = static_cast<int>(clamp >> 8 & 31);
    const int bound = (lane & segment) | (static_cast<int>(clamp & 31) & ~segment);
    if (shuffle.has("up")) return lane - step >= bound ? lane - step : lane;
    const int source = shuffle.has("down")   ? lane + step
                       : shuffle.has("bfly") ? lane ^ step
                                             : (lane & segment) | (step & ~segment);
    return source <= bound ? source : lane;
}

/// Of following one instruction.
std::uint64_t work_of(const sim::Step& step) {
    constexpr std::uint64_t for_any_lanes = 8;
    return for_any_lanes + sim::count_bits(step.lanes);
}

std::uint32_t thread_in_block(const sim::Step& step, int lane) {
    return step.warp * warp_size + static_cast<std::uint32_t>(lane);
}

}  // namespace

sim::Interest SourceProbe::begin() {
    functions_ = translate_sources(*watched.module, listing_);
    regions_ = catalogue_.map(watched);
    held_.emplace(values_, watched.regions, regions_);
    warps_.assign(watched.grid->block_warps, {WarpValues(values_.graph)});
    written_.assign(catalogue_.arrays().size(), false);
    return {.lines = true, .branches = true, .calls = true, .accesses = true, .local_accesses = true, .syncs = true};
}

void SourceProbe::charge(std::uint64_t work) {
    work_ += work;
    if (work_ < next_look_) return;
    constexpr std::uint64_t interval = 1 << 16;
    next_look_ = work_ + interval;
    std::size_t bytes = values_.bytes() + held_->bytes();
    for (const Warp& warp : warps_) bytes += warp.values.bytes();
    if (bytes > max_bytes || work_ > max_work) throw SeenEnough();
}

bool SourceProbe::watches(const ptx::Function& function, const ptx::Instruction& instruction) {
    const SourceRole role = functions_[static_cast<std::size_t>(&function - watched.module->functions.data())].role(
        static_cast<std::size_t>(&instruction - function.body.data()));
    return (role != SourceRole::plain && role != SourceRole::load) ||
           (instruction.guard && !transfers_control(instruction));
}

void SourceProbe::begin_block(int /*worker*/, Dim3 /*block*/) {
    // In a shuffled launch a block that spins takes turns with another, and only one can be followed at a time.
    if (std::exchange(in_block_, true)) throw SeenEnough();
    values_.graph.clear();
    values_.writes.clear();
    held_->clear();
    for (Warp& warp : warps_) {
        warp.values.start(functions_[watched.entry]);
        warp.offered = {};
    }
    phase_ = votes_ = last_votes_ = 0;
    constexpr std::uint64_t warp_work = 256;
    charge(warp_work * warps_.size());
}

void SourceProbe::end_block(int /*worker*/, Dim3 block) {
    in_block_ = false;
    listener_(block);
}

void SourceProbe::on_line(const sim::Step& step, std::uint32_t count) {
    warps_[step.warp].values.begin_run(functions_[watched.function(step)], step, count);
    charge(work_of(step) * count);
}

void SourceProbe::before(const sim::Step& step) {
    Warp& warp = warps_[step.warp];
    const std::size_t index = index_of(step);
    const ptx::Instruction& instruction = *step.instruction;
    warp.values.advance(index);
    switch (const SourceRole role = warp.values.function().role(index)) {
    case SourceRole::select: return select(step);
    case SourceRole::shuffle:
    case SourceRole::warp_vote:
    case SourceRole::block_vote: return offer(step, role);
    case SourceRole::atomic:
    case SourceRole::store:
        warp.operands = warp.values.control(instruction, step.lanes);
        for (const ptx::Operand& operand :
             std::span(instruction.operands).subspan(instruction.opcode == "atom" ? 1 : 0))
            if (role == SourceRole::atomic || &operand == instruction.address())
                warp.operands.join(warp.values.read(operand, step.lanes), step.lanes, values_.graph);
        break;
    default: break;
    }
    if (instruction.guard) warp.values.follow(index, step.lanes);
}

void SourceProbe::select(const sim::Step& step) {
    WarpValues& values = warps_[step.warp].values;
    const std::vector<ptx::Operand>& operands = step.instruction->operands;
    const PerLane<std::uint64_t> choices = step.state->read(operands[3]);
    LaneMask first = 0;
    for_each_lane(step.lanes, [&](int lane) { first |= choices[lane] != 0 ? lane_bit(lane) : 0; });
    LaneValues result = values.read(operands[1], first);
    result.join(values.read(operands[2], step.lanes & ~first), step.lanes, values_.graph);
    result.join(values.read(operands[3], step.lanes), step.lanes, values_.graph);
    values.slot(slot_of(operands[0])).assign(result, step.lanes);
    if (!step.instruction->guard) values.skip();
}

void SourceProbe::offer(const sim::Step& step, SourceRole role) {
    Warp& warp = warps_[step.warp];
    const std::vector<ptx::Operand>& operands = step.instruction->operands;
    const LaneValues given =
        warp.values.read(role == SourceRole::block_vote ? operands.back() : operands[1], step.lanes);
    warp.offered.assign(given, step.lanes);
    LaneValues own;
    if (role == SourceRole::block_vote)
        for_each_lane(given.lanes, [&](int lane) { votes_ = values_.graph.join(votes_, given[lane]); });
    if (role == SourceRole::shuffle) {
        const PerLane<std::uint64_t> amounts = step.state->read(operands[2]);
        const PerLane<std::uint64_t> clamps = step.state->read(operands[3]);
        for_each_lane(step.lanes, [&](int lane) {
            warp.shuffled_from[lane] =
                static_cast<std::uint8_t>(shuffle_source(*step.instruction, lane, amounts[lane], clamps[lane]));
        });
        own = warp.values.read(operands[2], step.lanes);
    }
    // What the other lanes give is joined to this once they have all arrived.
    for (const ptx::Operand& result : parts_of(operands[0])) warp.values.slot(slot_of(result)).assign(own, step.lanes);
    if (!step.instruction->guard) warp.values.skip();
}

void SourceProbe::on_sync(const sim::Step& step, const sim::Sync& sync) {
    const SourceRole role = functions_[watched.function(step)].role(index_of(step));
    if (role != SourceRole::shuffle && role != SourceRole::warp_vote) return;
    Warp& warp = warps_[step.warp];
    const LaneMask members = sync.members & step.alive;
    LaneValues received;
    if (role == SourceRole::shuffle) {
        for_each_lane(step.lanes, [&](int lane) {
            const int from = warp.shuffled_from[lane];
            const ValueId value = (members & lane_bit(from)) != 0 ? warp.offered[from] : 0;
            received.set(lane, from == lane ? value : values_.graph.passed(value));
        });
    } else {
        ValueId all = 0;
        for_each_lane(members, [&](int lane) { all = values_.graph.join(all, warp.offered[lane]); });
        all = values_.graph.passed(all);
        for_each_lane(step.lanes, [&](int lane) { received.set(lane, values_.graph.join(warp.offered[lane], all)); });
    }
    warp.values.slot_at(step, parts_of(step.instruction->operands[0])[0]).join(received, step.lanes, values_.graph);
}

void SourceProbe::on_barrier_release(int /*worker*/, Dim3 /*block*/, std::uint32_t /*barrier*/) {
    ++phase_;
    last_votes_ = values_.graph.passed(std::exchange(votes_, 0));
}

void SourceProbe::after(const sim::Step& step) {
    if (functions_[watched.function(step)].role(index_of(step)) == SourceRole::block_vote) {
        LaneValues& result = warps_[step.warp].values.slot_at(step, step.instruction->operands[0]);
        for_each_lane(step.lanes, [&](int lane) { result.set(lane, last_votes_); });
    }
    if (pending_.empty()) return;
    // Where all lanes store to one place, the first one's bytes stay.
    const auto goes_elsewhere = [&](const PendingStore& other) {
        return other.start != pending_[0].start || other.to.region != pending_[0].to.region;
    };
    if (std::ranges::none_of(pending_, goes_elsewhere))
        std::ranges::stable_sort(pending_, std::greater(), [](const PendingStore& each) { return each.to.thread; });
    else if (!std::ranges::is_sorted(pending_, {}, [](const PendingStore& each) { return each.to.thread; }))
        std::ranges::stable_sort(pending_, {}, [](const PendingStore& each) { return each.to.thread; });
    for (const PendingStore& each : pending_) held_->store(each.to, each.write);
    pending_.clear();
}

void SourceProbe::on_branch(const sim::Step& step, LaneMask /*taken*/) {
    WarpValues& values = warps_[step.warp].values;
    if (values.function().flow().summarised) return;
    const auto index = static_cast<std::uint32_t>(index_of(step));
    values.advance(index);
    const ptx::Instruction& branch = *step.instruction;
    const LaneValues condition = values.read(branch.opcode == "brx" ? branch.operands[0] : *branch.guard, step.lanes);
    if (condition.lanes == 0) return;
    values.branch(index, condition, step.lanes);
    for (const ptx::Instruction* store : values.function().effects_of(index).replacements)
        keep(step, *store, condition);
}

void SourceProbe::keep(const sim::Step& step, const ptx::Instruction& store, const LaneValues& condition) {
    const PerLane<std::uint64_t> bases = step.state->read(store.address()->elements[0]);
    const std::uint32_t size = store.access_size();
    for_each_lane(condition.lanes, [&](int lane) {
        const auto [region, offset] = step.state->locate(store.space, bases[lane] + store.address()->offset);
        if (region == sim::Access::no_region || offset < 0 || offset % size != 0 ||
            std::cmp_greater(offset + size, watched.regions[region].size))
            return;
        held_->store({region, thread_in_block(step, lane), offset, size},
                     write_of(step, lane, CellWrite::Kind::kept, condition[lane]));
    });
}

void SourceProbe::on_call(const sim::Step& step, const ptx::Function& callee) {
    warps_[step.warp].values.call(step,
                                  functions_[static_cast<std::size_t>(&callee - watched.module->functions.data())]);
}

CellWrite SourceProbe::write_of(const sim::Step& step, int lane, CellWrite::Kind kind, ValueId own) const {
    return {.kind = kind,
            .thread = static_cast<std::uint16_t>(thread_in_block(step, lane)),
            .phase = phase_,
            .line = step.user_line,
            .own = own};
}

void SourceProbe::on_access(const sim::Step& step, const sim::Access& access) {
    const SourceFunction& function = functions_[watched.function(step)];
    const SourceRole role = function.role(index_of(step));
    const bool loads = access.kind == AccessKind::load;
    // A parameter that is copied to the stack is no instruction's access.
    if (role != (loads ? SourceRole::load : access.kind == AccessKind::store ? SourceRole::store : SourceRole::atomic))
        return;
    charge(2 * work_of(step));
    for_each_lane(loads ? 0 : good_lanes(step, access), [&](int lane) {
        if (const std::uint32_t array = regions_[access.region[lane]].index; array != no_array) written_[array] = true;
    });
    WarpValues& values = warps_[step.warp].values;
    values.advance(index_of(step) + 1);
    if (role == SourceRole::atomic) return update(step, access);

    const ptx::Instruction& instruction = *step.instruction;
    // Each channel of a fetch comes from the whole texel.
    const bool fetches = is_one_of(instruction, {"tex", "tld4"});
    const std::uint32_t size = fetches ? access.size : size_of(instruction.type());
    const auto move = [&](FlagSlot slot, std::uint32_t skip, std::uint32_t bytes) {
        loads ? load(step, access, values.slot(slot), skip, bytes)
              : store(step, access, slot == slots::clean ? LaneValues() : values.slot(slot), skip, bytes);
    };
    std::uint32_t skip = 0;
    for (const ptx::Operand& part : parts_of(instruction.operands[loads ? 0 : 1])) {
        // A register that only carries several small elements from a load to a store keeps them apart.
        const FlagSlot bundle = function.flow().bundle_of(part);
        const std::uint32_t region = access.region[std::countr_zero(step.lanes)];
        const Array* const array = region == sim::Access::no_region ? nullptr : regions_[region].array;
        const bool apart = bundle != slots::clean && (array == nullptr || array->element.bytes < size);
        if (loads || !apart) move(slot_of(part), skip, size);
        for (std::uint32_t byte = 0; bundle != slots::clean && byte < size; ++byte) {
            if (apart)
                move(bundle + byte, skip + byte, 1);
            else if (loads)
                values.slot(bundle + byte).assign(values.slot(slot_of(part)), step.lanes);
        }
        skip += fetches ? 0 : size;
    }
}

void SourceProbe::load(const sim::Step& step, const sim::Access& access, LaneValues& into, std::uint32_t skip,
                       std::uint32_t size) {
    LaneValues loaded;
    int previous = -1;
    for_each_lane(good_lanes(step, access), [&](int lane) {
        const std::uint32_t region = access.region[lane];
        const bool repeats = previous >= 0 && access.offset[lane] == access.offset[previous] &&
                             region == access.region[previous] && regions_[region].array != nullptr;
        loaded.set(lane, repeats ? loaded[previous]
                                 : held_->load({region, thread_in_block(step, lane), access.offset[lane] + skip, size},
                                               phase_));
        previous = lane;
    });
    for_each_lane(step.lanes & ~good_lanes(step, access), [&](int lane) {
        const std::uint32_t region = access.region[lane];
        loaded.set(lane, values_.graph.bad_read(region == sim::Access::no_region ? no_array : regions_[region].index));
    });
    into.join(loaded, step.lanes, values_.graph);
}

void SourceProbe::store(const sim::Step& step, const sim::Access& access, const LaneValues& from, std::uint32_t skip,
                        std::uint32_t size) {
    LaneValues stored = warps_[step.warp].operands;
    stored.join(from, step.lanes, values_.graph);
    for_each_lane(good_lanes(step, access), [&](int lane) {
        pending_.push_back({{access.region[lane], thread_in_block(step, lane), access.offset[lane] + skip, size},
                            write_of(step, lane, CellWrite::Kind::store, stored[lane]),
                            access.offset[lane]});
    });
}

void SourceProbe::update(const sim::Step& step, const sim::Access& access) {
    Warp& warp = warps_[step.warp];
    const ptx::Instruction& instruction = *step.instruction;
    const CellWrite::Kind kind = instruction.has("exch") ? CellWrite::Kind::store : CellWrite::Kind::update;
    LaneValues old;
    for_each_lane(good_lanes(step, access), [&](int lane) {
        const HeldValues::Bytes bytes{access.region[lane], thread_in_block(step, lane), access.offset[lane],
                                      access.size};
        if (instruction.opcode == "atom") old.set(lane, held_->load(bytes, phase_));
        held_->store(bytes, write_of(step, lane, kind, warp.operands[lane]));
    });
    if (old.lanes != 0) warp.values.slot(slot_of(instruction.operands[0])).join(old, step.lanes, values_.graph);
}

}  // namespace wf::inspect
