#include "inspect/flow/flow_probe.hpp"

#include <algorithm>
#include <utility>

#include "inspect/run/each_worker.hpp"
#include "ptx/debug/names.hpp"

namespace wf::inspect {
namespace {

constexpr ValueFlags all_but_unset{every_lane, every_lane, every_lane, 0};
constexpr ValueFlags faults{.wrapped = every_lane, .not_finite = every_lane};

struct Effect {
    ValueFlags passed;
    ValueFlags added;
};

/// For each `FlowStep::Kind`.
constexpr std::array<Effect, 7> effects{{
    {in_lanes(every_lane)},
    {{0, every_lane, every_lane, every_lane}},
    {faults},
    {all_but_unset},
    {faults, {.from_float = every_lane}},
    {faults},
    {},
}};

LaneMask lanes_not_finite(const sim::Step& step, const ptx::Operand& operand, bool only_nan) {
    const ptx::Type type = step.instruction->types.back();
    if (operand.kind != ptx::Operand::Kind::reg || size_of(type) < 4) return 0;
    const bool wide = type == ptx::Type::f64;
    const std::uint64_t magnitude = wide ? 0x7fffffffffffffff : 0x7fffffff;
    const std::uint64_t least = (wide ? 0x7ff0000000000000 : 0x7f800000) + (only_nan ? 1 : 0);
    const PerLane<std::uint64_t> values = step.state->read(operand);
    // All but a few warps have none, which this finds out with no branch for each lane.
    std::uint64_t signs = ~std::uint64_t{0};
    for (const std::uint64_t value : values) signs &= (value & magnitude) - least;
    if (signs >> 63 != 0) return 0;
    LaneMask lanes = 0;
    for_each_lane(step.lanes, [&](int lane) { lanes |= (values[lane] & magnitude) >= least ? lane_bit(lane) : 0; });
    return lanes;
}

}  // namespace

sim::Interest FlowProbe::begin() {
    functions_ = code_.of(*watched.module);
    warps_.assign(watched.grid->block_warps, {});
    memory_.begin_launch(watched);
    return {.lines = true, .calls = true, .accesses = true, .local_accesses = true};
}

void FlowProbe::begin_block(int /*worker*/, Dim3 block) {
    memory_.begin_block();
    unset_copies_.clear();
    for (std::uint32_t index = 0; index < warps_.size(); ++index) {
        Warp& warp = warps_[index];
        warp.first_thread = watched.grid->thread_id(block, index);
        warp.unset_load.reset();
        warp.stack_copies.clear();
        enter(warp, 0, watched.entry, every_lane);
    }
}

void FlowProbe::end_block(int /*worker*/, Dim3 /*block*/) {
    for (Warp& warp : warps_) advance(warp, warp.end_step);
}

void FlowProbe::enter(Warp& warp, int depth, std::size_t function, LaneMask lanes) {
    if (static_cast<std::size_t>(depth) >= warp.frames.size()) warp.frames.resize(depth + 1);
    CallFrame& frame = warp.frames[depth];
    const FlowFunction& flow = functions_[function];
    if (frame.size() < flow.slot_count) frame.resize(flow.slot_count);
    frame[slots::undefined] = never_set;
    // Library code assigns each register before it reads it, but for those under a guard, which may keep a mark.
    if (!flow.is_users && (!flow.has_guards || flow.summarised)) return;
    const ValueFlags fresh = flow.is_users ? never_set : ValueFlags{};
    for (ValueFlags& flags :
         std::span(frame).subspan(slots::registers, watched.module->functions[function].registers.size()))
        assign(flags, fresh, lanes);
}

void FlowProbe::on_line(const sim::Step& step, std::uint32_t count) {
    Warp& warp = warps_[step.warp];
    advance(warp, warp.end_step);
    warp.function = watched.function(step);
    const std::uint32_t* first_step = &functions_[warp.function].first_step[index_of(step)];
    warp.next_step = first_step[0];
    warp.end_step = first_step[count];
    warp.lanes = step.lanes;
    warp.depth = step.depth;
    warp.line = step.user_line;
}

void FlowProbe::advance(Warp& warp, std::uint32_t end_step) {
    if (warp.next_step >= end_step) return;
    ValueFlags* frame = warp.frames[warp.depth].data();
    const FlowStep* steps = functions_[warp.function].steps.data();
    const LaneMask lanes = warp.lanes;
    for (const FlowStep& step : std::span(steps + warp.next_step, steps + end_step)) {
        const FlagBits sources = bits_of(frame[step.a]) | bits_of(frame[step.b]) | bits_of(frame[step.c]);
        if (const LaneMask unset = sources[3] & lanes; unset != 0 && step.kind >= FlowStep::Kind::arithmetic)
            [[unlikely]]
            use_unset(warp, unset, warp.line, warp.function, std::array{step.a, step.b, step.c});
        const auto& [passed, added] = effects[static_cast<std::size_t>(step.kind)];
        FlagBits result = (sources & bits_of(passed)) | bits_of(added);
        if (step.guarded) result |= bits_of(frame[step.to]) & bits_of(all_but_unset);
        for (ValueFlags& to : std::span(frame + step.to, step.width)) assign(to, result, lanes);
    }
    warp.next_step = end_step;
}

ValueFlags* FlowProbe::reach(const sim::Step& step) {
    Warp& warp = warps_[step.warp];
    advance(warp, functions_[warp.function].first_step[index_of(step)]);
    return warp.frames[step.depth].data();
}

void FlowProbe::use_unset(Warp& warp, LaneMask lanes, int line, std::size_t function,
                          std::span<const FlagSlot> suspects) {
    const bool loaded = warp.unset_load && warp.unset_load->memory;
    UnsetUses& uses = !loaded                                       ? found_.unset_variables
                      : warp.unset_load->memory->memory.is_shared() ? found_.unset_shared
                                                                    : found_.unset_global;
    for_each_lane(lanes, [&](int lane) { uses.threads.add(warp.first_thread + static_cast<ThreadId>(lane)); });
    if (uses.first) return;
    if (loaded) {
        uses.first = warp.unset_load;
        return;
    }
    UnsetUse& use = uses.first.emplace(warp.first_thread + static_cast<ThreadId>(std::countr_zero(lanes)), line);
    if (warp.unset_load) use.name = warp.unset_load->name;
    const ptx::FunctionNames names = ptx::read_debug_names(*watched.module)[function];
    for (const FlagSlot slot : suspects) {
        const auto named = names.registers.find(slot - slots::registers);
        if (named != names.registers.end() && (warp.frames[warp.depth][slot].unset & lanes) != 0)
            use.name = named->second.name;
    }
}

bool FlowProbe::watches(const ptx::Function& function, const ptx::Instruction& instruction) {
    const FlowFunction& flow = functions_[static_cast<std::size_t>(&function - watched.module->functions.data())];
    return flow.checkpoints[static_cast<std::size_t>(&instruction - function.body.data())].kind !=
           Checkpoint::Kind::none;
}

void FlowProbe::before(const sim::Step& step) {
    const Checkpoint& checkpoint = functions_[watched.function(step)].checkpoints[index_of(step)];
    if (checkpoint.kind == Checkpoint::Kind::none) return;
    ValueFlags* frame = reach(step);
    if (checkpoint.kind == Checkpoint::Kind::narrowing || checkpoint.kind == Checkpoint::Kind::short_sum) {
        ValueFlags& flags = frame[slot_of(*checkpoint.value)];
        if (checkpoint.sum.bits != 0) cut_sum(step, checkpoint, flags);
        if (checkpoint.kind == Checkpoint::Kind::narrowing && wrapping_ == Wrapping::floats)
            narrow(step, checkpoint, flags);
        return;
    }
    // The mark goes on the result alone: the kernel may well test the float itself and store something else.
    LaneMask lanes = 0;
    for (const ptx::Operand& operand : std::span(step.instruction->operands).subspan(1))
        lanes |= lanes_not_finite(step, operand, checkpoint.kind == Checkpoint::Kind::clamp);
    if (lanes == 0) return;
    Warp& warp = warps_[step.warp];
    advance(warp, functions_[warp.function].first_step[index_of(step) + 1]);
    frame[slot_of(step.instruction->operands[0])].not_finite |= lanes;
}

void FlowProbe::narrow(const sim::Step& step, const Checkpoint& checkpoint, ValueFlags& flags) {
    const LaneMask lanes = step.lanes & flags.from_float & ~flags.not_finite & ~flags.wrapped;
    if (lanes == 0) return;
    const auto register_bytes = [&](const ptx::Operand& operand) {
        return size_of(step.function->registers[operand.index].type);
    };
    const std::uint32_t unused = 64 - 8 * register_bytes(*checkpoint.value);
    const PerLane<std::uint64_t> values = step.state->read(*checkpoint.value);
    const PerLane<std::uint64_t> reals = checkpoint.real != nullptr ? step.state->read(*checkpoint.real) : values;
    const std::uint32_t real_bytes = checkpoint.real != nullptr ? register_bytes(*checkpoint.real) : 0;
    Narrowing& narrowing = narrowings_[step.instruction];
    LaneMask wrapped = 0;
    for_each_lane(lanes, [&](int lane) {
        const std::int64_t value = static_cast<std::int64_t>(values[lane] << unused) >> unused;
        const double seen = real_bytes != 0 ? ptx::to_real(reals[lane], real_bytes) : static_cast<double>(value);
        narrowing.low = std::min(narrowing.low, seen);
        narrowing.high = std::max(narrowing.high, seen);
        if (value > 255 || value < (checkpoint.signed_byte ? -128 : 0)) wrapped |= lane_bit(lane);
    });
    mark_wrapped(step, narrowing, wrapped);
}

void FlowProbe::cut_sum(const sim::Step& step, const Checkpoint& checkpoint, const ValueFlags& flags) {
    const PerLane<std::uint64_t> values = step.state->read(*checkpoint.value);
    // A float that does not fit its byte is reported as `wraps`.
    const LaneMask lanes = step.lanes & ~(checkpoint.sum.bits == 8 ? flags.from_float : 0) & ~flags.unset;
    LaneMask wrapped = 0;
    std::int32_t example = 0;
    for_each_lane(lanes, [&](int lane) {
        const auto value = static_cast<std::int32_t>(values[lane]);
        if (value >= checkpoint.sum.lowest() && value <= checkpoint.sum.highest()) return;
        wrapped |= lane_bit(lane);
        example = value;
    });
    found_.sums_overflow = found_.sums_overflow || wrapped != 0;
    if (wrapping_ != Wrapping::sums || wrapped == 0) return;
    Narrowing& narrowing = narrowings_[step.instruction];
    narrowing.sum = checkpoint.sum;
    narrowing.low = std::min<double>(narrowing.low, example);
    narrowing.high = std::max<double>(narrowing.high, example);
    mark_wrapped(step, narrowing, wrapped);
}

void FlowProbe::mark_wrapped(const sim::Step& step, Narrowing& narrowing, LaneMask wrapped) {
    if (wrapped == 0) return;
    narrowing.line = std::max(narrowing.line, step.user_line);
    narrowing.wraps += static_cast<std::uint64_t>(std::popcount(wrapped));
    Warp& warp = warps_[step.warp];
    if (step.instruction->opcode == "st" && step.instruction->space != ptx::Space::param) {
        warp.storing_wrapped = wrapped;
        return;
    }
    const FlowFunction& flow = functions_[warp.function];
    advance(warp, flow.first_step[index_of(step) + 1]);
    warp.frames[step.depth][flow.steps[warp.next_step - 1].to].wrapped |= wrapped;
}

void FlowProbe::on_call(const sim::Step& step, const ptx::Function& callee) {
    reach(step);
    Warp& warp = warps_[step.warp];
    const auto function = static_cast<std::size_t>(&callee - watched.module->functions.data());
    if (!callee.defined) {
        for (ValueFlags& flags : std::span(warp.frames[step.depth]).subspan(slots::returned, slots::returned_bytes))
            assign(flags, ValueFlags(), step.lanes);
        return;
    }
    enter(warp, step.depth + 1, function, step.lanes);
    const std::vector<ptx::Operand>& arguments = step.instruction->operands[2].elements;
    for (std::size_t index = 0; index < std::min<std::size_t>(arguments.size(), callee.parameter_count); ++index) {
        if (arguments[index].kind != ptx::Operand::Kind::variable) continue;
        const ValueFlags* from = &warp.frames[step.depth][functions_[warp.function].variables[arguments[index].index]];
        ValueFlags* to = &warp.frames[step.depth + 1][functions_[function].variables[index]];
        const std::size_t size =
            std::min(callee.variables[index].size, step.function->variables[arguments[index].index].size);
        for (std::size_t byte = 0; byte < size; ++byte) assign(to[byte], from[byte], step.lanes);
    }
}

void FlowProbe::on_return(const sim::Step& step) {
    const ValueFlags* frame = reach(step);
    if (step.depth == 0 || step.function->result_count == 0) return;
    Warp& warp = warps_[step.warp];
    const std::uint32_t result = step.function->parameter_count;
    const ValueFlags* from = frame + functions_[warp.function].variables[result];
    const std::size_t size = std::min<std::size_t>(step.function->variables[result].size, slots::returned_bytes);
    for (std::size_t byte = 0; byte < size; ++byte)
        assign(warp.frames[step.depth - 1][slots::returned + byte], from[byte], step.lanes);
}

void FlowProbe::on_access(const sim::Step& step, const sim::Access& access) {
    if (functions_[watched.function(step)].summarised) return;
    ValueFlags* frame = reach(step);
    Warp& warp = warps_[step.warp];
    const ptx::Instruction& instruction = *step.instruction;
    const std::array pointer{slot_of(instruction.address()->elements[0])};
    if (const LaneMask unset = frame[pointer[0]].unset & step.lanes)
        use_unset(warp, unset, step.user_line, warp.function, pointer);

    const std::uint32_t size = size_of(instruction.type());
    std::uint32_t skip = 0;
    if (access.kind == sim::Access::Kind::store) {
        for (const ptx::Operand& part : parts_of(instruction.operands[1])) {
            if (const FlagSlot bundle = functions_[warp.function].bundle_of(part); bundle != slots::clean) {
                for (std::uint32_t byte = 0; byte < size; ++byte)
                    store(step, access, {skip + byte, 1}, slot_of(part), frame[bundle + byte]);
            } else {
                const ValueFlags wrapping{.wrapped = std::exchange(warp.storing_wrapped, 0)};
                store(step, access, {skip, size}, slot_of(part), frame[slot_of(part)] | wrapping);
            }
            skip += size;
        }
        return;
    }
    // What is looked up with a wrapped index is as wrong as the index.
    const ValueFlags inherited = frame[pointer[0]] & faults;
    for (const ptx::Operand& part : parts_of(instruction.operands[0])) {
        ValueFlags flags = load(step, access, skip) | inherited;
        if (access.kind == sim::Access::Kind::atomic) {
            if (flags.unset != 0 && !instruction.has("exch"))
                use_unset(warp, flags.unset, step.user_line, warp.function, {});
            store(step, access, {skip, size}, slots::clean, flags = {});
        }
        if (instruction.type() == ptx::Type::s8) flags.from_float = 0;
        if (part.kind == ptx::Operand::Kind::reg) assign(frame[slot_of(part)], flags, step.lanes);
        const FlagSlot bundle = functions_[warp.function].bundle_of(part);
        for (std::uint32_t byte = 0; bundle != slots::clean && byte < size; ++byte)
            assign(frame[bundle + byte], load(step, access, skip + byte) | inherited, step.lanes);
        skip += size;
    }
}

ValueFlags FlowProbe::load(const sim::Step& step, const sim::Access& access, std::uint32_t skip) {
    const ValueFlags flags = memory_.load(step, access, skip);
    if (flags.unset != 0) {
        const int lane = std::countr_zero(flags.unset);
        const std::uint32_t region = access.region[lane];
        const InitialArray* const array = watched.arrays[region].array;
        Warp& warp = warps_[step.warp];
        // A struct or an argument passes over the stack on its way from memory.
        if (const auto copy = warp.stack_copies.find(access.offset[lane] + skip);
            copy != warp.stack_copies.end() && watched.regions[region].space == ptx::Space::local) {
            warp.unset_load = copy->second;
            return flags;
        }
        UnsetUse& use = warp.unset_load.emplace(watched.thread(step, lane), step.user_line);
        if (const auto copy = unset_copies_.find({region, access.offset[lane] + skip}); copy != unset_copies_.end()) {
            use.memory = copy->second.memory;
            use.offset = copy->second.offset;
        } else if (watched.regions[region].space == ptx::Space::shared || (array != nullptr && !array->unset.empty())) {
            use.memory = watched.touched(access.region[lane]);
            use.offset = access.offset[lane] + skip;
        }
    }
    return flags;
}

void FlowProbe::store(const sim::Step& step, const sim::Access& access, Part part, FlagSlot from,
                      const ValueFlags& flags) {
    memory_.store(step, access, part, flags);
    for_each_lane(flags.suspect() & good_lanes(step, access), [&](int lane) {
        const std::uint32_t region = access.region[lane];
        if ((flags.unset & lane_bit(lane)) != 0 && watched.regions[region].space == ptx::Space::shared)
            unset_copies_[{region, access.offset[lane] + part.start}] =
                warps_[step.warp].unset_load.value_or(UnsetUse());
        if ((flags.unset & lane_bit(lane)) != 0 && watched.regions[region].space == ptx::Space::local)
            note_stack_copy(warps_[step.warp], access.offset[lane] + part.start, part.size);
        const WatchedArray& target = watched.arrays[region];
        if (!target.output) return;
        store_in_output(step, lane, target, {static_cast<std::uint32_t>(access.offset[lane]) + part.start, part.size},
                        from, flags);
    });
}

void FlowProbe::note_stack_copy(Warp& warp, std::int64_t offset, std::uint32_t size) {
    for (std::int64_t byte = offset; byte < offset + size; ++byte) {
        if (warp.unset_load && warp.unset_load->memory)
            warp.stack_copies.insert_or_assign(byte, *warp.unset_load);
        else
            warp.stack_copies.erase(byte);
    }
}

void FlowProbe::store_in_output(const sim::Step& step, int lane, const WatchedArray& output, Part part, FlagSlot from,
                                const ValueFlags& flags) {
    const Array& array = *output.array;
    const std::optional<std::size_t> element = array.element_at(part.start);
    if (!element) return;
    // A picture's alpha is never shown, and a struct's padding is copied with it but holds nothing.
    const std::size_t within = part.start - array.offset_of(*element);
    constexpr std::size_t alpha = 3;
    const std::size_t channel = array.pixels ? within / array.pixels->element_bytes() : 0;
    if (channel == alpha || array.element.member_at(within) == nullptr) return;

    SpoiltElements& spoilt = found_.spoilt[output.index];
    if ((flags.wrapped & lane_bit(lane)) != 0) {
        spoilt.wrapped.add(*element);
        // A word packed from several bytes does not say which of them wrapped.
        if (array.pixels && part.size <= array.pixels->element_bytes()) spoilt.wrapped_channels |= 1U << channel;
    }
    if ((flags.not_finite & lane_bit(lane)) != 0) spoilt.not_finite.add(*element);
    Warp& warp = warps_[step.warp];
    // What was never set in one array may be copied to another, whose reader passes over it too.
    const bool copied = warp.unset_load && warp.unset_load->memory && warp.unset_load->memory->array;
    if ((flags.unset & lane_bit(lane)) != 0 && !copied) {
        use_unset(warp, lane_bit(lane), step.user_line, warp.function, std::array{from});
    }
}

void FlowProbe::add(const FlowProbe& other) {
    for (const auto& [array, more] : other.found_.spoilt) {
        SpoiltElements& own = found_.spoilt[array];
        own.wrapped.add(more.wrapped);
        own.wrapped_channels |= more.wrapped_channels;
        own.not_finite.add(more.not_finite);
    }
    for (const auto& [instruction, more] : other.narrowings_) {
        Narrowing& own = narrowings_.try_emplace(instruction, Narrowing{.sum = more.sum}).first->second;
        own = {std::max(own.line, more.line), own.wraps + more.wraps, std::min(own.low, more.low),
               std::max(own.high, more.high), own.sum};
    }
    found_.sums_overflow = found_.sums_overflow || other.found_.sums_overflow;
    for (const auto kind : {&FlowFacts::unset_variables, &FlowFacts::unset_shared, &FlowFacts::unset_global}) {
        (found_.*kind).threads.add((other.found_.*kind).threads);
        keep_earlier((found_.*kind).first, (other.found_.*kind).first, &UnsetUse::thread);
    }
}

FlowFacts FlowProbe::take() {
    for (const auto& [instruction, narrowing] : narrowings_)
        if (narrowing.wraps > 0) found_.narrowings.push_back(narrowing);
    std::ranges::stable_sort(found_.narrowings, std::greater{}, &Narrowing::wraps);
    return std::move(found_);
}

}  // namespace wf::inspect
