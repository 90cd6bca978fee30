#include "sim/generate/windows.hpp"

#include <algorithm>
#include <limits>
#include <utility>

#include "sim/run/access.hpp"
#include "sim/run/interpreter.hpp"

namespace wf::sim {
namespace {

/// How far a vector in that pattern reads from its first lane's place.
Word vector_reach(Pattern pattern, Word size, Word lanes) {
    const Word whole = std::max<Word>(size, sizeof(Word));
    return pattern == Pattern::same ? whole : whole * lanes;
}

bool follows(Pattern pattern, Word step, Word lane, Word size, Word lanes) {
    if (pattern == Pattern::same) return step == 0;
    if (pattern == Pattern::consecutive) return size >= sizeof(Word) && step == lane * size;
    return size <= sizeof(Word) && step < lanes * sizeof(Word);
}

bool bound_group(GroupBounds& bounds, const AccessGroup& group, const Window& window, Word lanes) {
    constexpr std::int64_t furthest = std::int64_t{1} << 48;
    bounds.high_word = static_cast<Word>(window.start >> 32);
    const std::uint64_t base =
        group.base ? std::uint64_t{bounds.base[1]} << 32 | bounds.base[0] : std::uint64_t{bounds.high_word} << 32;
    const auto offset_of_zero = static_cast<std::int64_t>(base + group.lowest - window.start);
    if (offset_of_zero < -furthest || offset_of_zero > furthest) return false;

    // The indices must not wrap around in their 32 bits, and the first must be aligned.
    const std::int64_t lowest_index = group.is_signed ? std::numeric_limits<std::int32_t>::min() : 0;
    const std::int64_t scale = std::int64_t{1} << group.shift;
    std::int64_t first = -(offset_of_zero >> group.shift);
    if (first < lowest_index) first += (lowest_index - first + group.size - 1) & -std::int64_t{group.size};
    const std::int64_t offset = offset_of_zero + first * scale;
    const std::int64_t room = std::min(static_cast<std::int64_t>(window.size) - offset,
                                       (lowest_index + (std::int64_t{1} << 32) - first) * scale);
    if ((offset & (group.size - 1)) != 0 || room < group.span()) return false;

    const std::int64_t vector_span = group.highest - group.lowest + vector_reach(group.pattern, group.size, lanes);
    bounds.host = window.host + offset;
    bounds.stride = window.stride;
    bounds.last_place = window.last_place;
    bounds.first_index = static_cast<Word>(first);
    bounds.last_step = static_cast<Word>((room - group.span()) >> group.shift);
    bounds.vector_starts = room < vector_span ? 0 : static_cast<Word>((room - vector_span) >> group.shift) + 1;
    return true;
}

}  // namespace

Window window_of(Interpreter& interpreter, const Op& access) {
    constexpr std::size_t largest = std::numeric_limits<std::int32_t>::max();
    const MemoryMap& memory = interpreter.job.memory;
    const std::uint64_t address =
        interpreter.input_64(access, 0, interpreter.scheduler.active().first()) + access.immediate;
    const Place start{memory.locate(address).region, 0};
    const Access::Kind kind = access.outputs == 0 ? Access::Kind::store : Access::Kind::load;
    if (start.region == MemoryMap::stack_region ||
        judge(interpreter, interpreter.scheduler.frame(), start, 1, kind) != Verdict::fine)
        return {};
    // A whole program's memory may be tracked, or have pages that its host has protected.
    const Allocation* const allocation = memory.allocation(start.region);
    const std::size_t size = memory.regions()[start.region].size;
    if ((allocation != nullptr && !allocation->owns_bytes()) || size > largest) return {};
    return {address - memory.locate(address).offset, size, host_address(interpreter, start, 0), start.region,
            memory.bytes(start.region) == nullptr};
}

Pattern pattern_of(Interpreter& interpreter, const Op& load, const Window& window, InstructionSet set, bool alone) {
    const Word lanes = vector_lanes_of(set);
    if (window.shared && interpreter.batch.blocks > 1 && interpreter.job.batching.stride() % lanes != 0)
        return Pattern::scattered;
    const Row low = interpreter.row(load.in[0]);
    const LaneSet& active = interpreter.scheduler.active();
    const auto is_usual = [&](Pattern pattern) {
        std::size_t vectors = 0;
        std::size_t exceptions = 0;
        for (Word first = 0; first < interpreter.lanes; first += lanes) {
            const LaneMask mask = active.masks[first / warp_lanes] >> first % warp_lanes & ((1U << lanes) - 1);
            if (mask == 0) continue;
            const Word offset = low[first] + static_cast<Word>(load.immediate - window.start);
            bool fits = std::uint64_t{offset} + vector_reach(pattern, load.access_size, lanes) <= window.size;
            for (const Word lane : SetBits{mask})
                fits = fits && follows(pattern, low[first + lane] - low[first], lane, load.access_size, lanes);
            ++vectors;
            exceptions += fits ? 0 : 1;
        }
        return 8 * exceptions <= vectors;
    };
    if (alone && is_usual(Pattern::near)) return Pattern::near;
    for (const Pattern pattern : {Pattern::same, Pattern::consecutive, Pattern::near})
        if (is_usual(pattern)) return pattern;
    return Pattern::scattered;
}

void note_strides(Arguments& arguments, std::span<const AccessGroup> groups) {
    for (std::size_t number = 0; number < groups.size(); ++number) {
        if (groups[number].uniform) continue;
        Window& window = arguments.windows[groups[number].first_access];
        const std::intptr_t place = arguments.bounds[number].last_place;
        const std::ptrdiff_t step = place - std::exchange(window.last_place, place);
        if (std::exchange(window.last_step, step) == step) window.stride = step;
    }
}

bool find_bounds(Arguments& arguments, std::span<const AccessGroup> groups, InstructionSet set) {
    const Word lanes = vector_lanes_of(set);
    for (std::size_t number = 0; number < groups.size(); ++number) {
        const AccessGroup& group = groups[number];
        if (group.uniform) continue;
        GroupBounds& bounds = arguments.bounds[number];
        if (!bound_group(bounds, group, arguments.windows[group.first_access], lanes)) return false;
        // A vector might then hold lanes of two blocks, whose shared memories lie apart.
        if (group.per_block && (arguments.block_stride & (lanes - 1)) != 0) bounds.vector_starts = 0;
    }
    return true;
}

}  // namespace wf::sim
