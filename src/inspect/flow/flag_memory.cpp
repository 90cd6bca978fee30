#include "inspect/flow/flag_memory.hpp"

#include <algorithm>
#include <utility>

namespace wf::inspect {
namespace {

constexpr std::uint8_t unset_byte = 8;

std::uint8_t pack_lane(const ValueFlags& flags, int lane) {
    return static_cast<std::uint8_t>((flags.from_float >> lane & 1) | (flags.wrapped >> lane & 1) << 1 |
                                     (flags.not_finite >> lane & 1) << 2 | (flags.unset >> lane & 1) << 3);
}

ValueFlags unpack_lane(LaneMask byte, int lane) {
    return {(byte & 1) << lane, (byte >> 1 & 1) << lane, (byte >> 2 & 1) << lane, (byte >> 3 & 1) << lane};
}

const void* owner_of(const sim::Region& region) {
    return region.buffer != nullptr ? static_cast<const void*>(region.buffer) : region.variable;
}

bool one_place(const sim::Access& access, LaneMask lanes) {
    const int first = std::countr_zero(lanes);
    std::int64_t different = 0;
    const auto compare = [&](int lane) {
        different |= (access.offset[lane] ^ access.offset[first]) | (access.region[lane] ^ access.region[first]);
    };
    if (lanes == every_lane)
        for (int lane = 0; lane < warp_size; ++lane) compare(lane);
    else
        for_each_lane(lanes, compare);
    return different == 0;
}

}  // namespace

void BufferFlags::begin_launch(const WatchedLaunch& launch) {
    if (std::exchange(launch_, launch.grid->launch) == launch.grid->launch) return;
    regions_ = launch.regions;
    by_region_ = std::vector<std::atomic<std::uint8_t*>>(regions_.size());
    for (std::uint32_t region = 0; region < regions_.size(); ++region) {
        if (const auto found = flags_.find(owner_of(regions_[region])); found != flags_.end())
            by_region_[region] = found->second.data();
        const InitialArray* const array = launch.arrays[region].array;
        if (launch_ != 0 || array == nullptr || array->unset.empty()) continue;
        std::ranges::transform(array->unset, of(region, true),
                               [](bool unset) -> std::uint8_t { return unset ? unset_byte : 0; });
    }
}

std::uint8_t* BufferFlags::of(std::uint32_t region, bool create) {
    if (std::uint8_t* const known = by_region_[region]; known != nullptr || !create) return known;
    const std::scoped_lock lock(creating_);
    std::vector<std::uint8_t>& flags = flags_[owner_of(regions_[region])];
    flags.resize(regions_[region].size);
    any_ = true;
    return by_region_[region] = flags.data();
}

void FlagMemory::begin_launch(const WatchedLaunch& launch) {
    watched_ = launch;
    stacks_.assign(launch.grid->block_warps, {});
    shared_.assign(launch.regions.size(), {});
    buffers_.begin_launch(launch);
}

void FlagMemory::begin_block() {
    for (std::vector<std::uint8_t>& bytes : shared_) bytes.clear();
    for (auto& stack : stacks_)
        for (auto& [region, bytes] : stack) bytes.clear();
}

std::vector<ValueFlags>& FlagMemory::stack_of(std::uint32_t warp, std::uint32_t region, std::size_t end) {
    std::vector<ValueFlags>& bytes = stacks_[warp][region];
    if (bytes.size() < end) bytes.resize(end, never_set);
    return bytes;
}

std::uint8_t* FlagMemory::shadow_of(std::uint32_t region, bool create) {
    const sim::Region& memory = watched_.regions[region];
    if (memory.space != ptx::Space::shared) return buffers_.of(region, create);
    shared_[region].resize(memory.size, unset_byte);
    return shared_[region].data();
}

ValueFlags FlagMemory::load(const sim::Step& step, const sim::Access& access, std::uint32_t skip) {
    const LaneMask lanes = good_lanes(step, access);
    if (lanes == 0) return {};
    const int first = std::countr_zero(lanes);
    const ptx::Space space = watched_.regions[access.region[first]].space;
    if (space != ptx::Space::local && space != ptx::Space::shared && buffers_.are_all_clean()) return {};
    const auto byte = [&](int lane) { return static_cast<std::size_t>(access.offset[lane]) + skip; };
    const auto from_stack = [&](int lane) {
        return stack_of(step.warp, access.region[lane], byte(lane) + 1)[byte(lane)];
    };
    if (space == ptx::Space::local && one_place(access, lanes)) return from_stack(first) & in_lanes(lanes);
    ValueFlags flags;
    for_each_lane(lanes, [&](int lane) {
        if (watched_.regions[access.region[lane]].space == ptx::Space::local)
            assign(flags, from_stack(lane), lane_bit(lane));
        else if (std::uint8_t* const shadow = shadow_of(access.region[lane], false))
            flags = flags | unpack_lane(std::atomic_ref(shadow[byte(lane)]).load(std::memory_order_relaxed), lane);
    });
    return flags;
}

void FlagMemory::store(const sim::Step& step, const sim::Access& access, Part part, const ValueFlags& flags) {
    const auto [skip, size] = part;
    const LaneMask lanes = good_lanes(step, access);
    if (lanes == 0) return;
    const int first = std::countr_zero(lanes);
    const ptx::Space space = watched_.regions[access.region[first]].space;
    const LaneMask flagged = flags.suspect() & lanes;
    if (space == ptx::Space::global && flagged == 0 && buffers_.are_all_clean()) return;
    const auto to_stack = [&](int lane, LaneMask which) {
        const std::size_t byte = static_cast<std::size_t>(access.offset[lane]) + skip;
        for (ValueFlags& to : std::span(stack_of(step.warp, access.region[lane], byte + size)).subspan(byte, size))
            assign(to, flags, which);
    };
    if (space == ptx::Space::local && one_place(access, lanes)) return to_stack(first, lanes);
    for_each_lane(lanes, [&](int lane) {
        const std::uint32_t region = access.region[lane];
        if (watched_.regions[region].space == ptx::Space::local) return to_stack(lane, lane_bit(lane));
        const bool output = watched_.arrays[region].output;
        std::uint8_t* const shadow = shadow_of(region, !output && (flagged & lane_bit(lane)) != 0);
        if (shadow == nullptr) return;
        // The atomics of two blocks may come to one place at the same moment.
        for (std::uint8_t& byte : std::span(shadow + access.offset[lane] + skip, size))
            std::atomic_ref(byte).store(output ? 0 : pack_lane(flags, lane), std::memory_order_relaxed);
    });
}

}  // namespace wf::inspect
