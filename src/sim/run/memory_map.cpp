#include "sim/run/memory_map.hpp"

#include <algorithm>
#include <numeric>
#include <utility>

namespace wf::sim {

MemoryMap::MemoryMap(Heap& heap, const DecodedKernel& program, std::span<std::byte> parameters,
                     std::size_t dynamic_shared)
    : allocations_(heap.snapshot()) {
    add({.name = "local memory", .space = ptx::Space::local, .size = program.stack_bytes}, nullptr);
    add({.name = "kernel parameters", .space = ptx::Space::param, .size = parameters.size()}, parameters.data());

    for (const ptx::Variable* variable : program.shared) {
        add({.name = variable != nullptr ? ptx::source_name(variable->name) : "dynamic shared memory",
             .space = ptx::Space::shared,
             .size = variable != nullptr ? variable->size : 0,
             .variable = variable},
            nullptr);
    }
    first_allocation_region_ = static_cast<std::uint32_t>(regions_.size());
    const auto place_shared = [&](Region& region, std::size_t alignment) {
        region.shared_offset = divide_up(shared_size_, alignment) * alignment;
        shared_size_ = region.shared_offset + region.size;
    };
    for (Region& region : std::span(regions_).subspan(first_shared_region + 1)) {
        place_shared(region, region.variable->alignment);
    }
    regions_[first_shared_region].size = dynamic_shared;
    place_shared(regions_[first_shared_region], 16);

    for (const std::shared_ptr<Allocation>& allocation : allocations_) {
        add(allocation->region(), allocation->bytes().data(), allocation->usage());
        if (allocation->region().is_heap) device_heap_ = allocation.get();
    }
    for (std::size_t next = 1; next < allocations_.size(); ++next) {
        const Allocation& before = *allocations_[next - 1];
        const Allocation& after = *allocations_[next];
        borders_.push_back(
            std::min(after.address(), std::midpoint(before.address() + before.bytes().size(), after.address())));
    }
}

Place MemoryMap::nearest_allocation(std::uint64_t at) const {
    if (allocations_.empty()) return {};
    const auto index = static_cast<std::uint32_t>(std::ranges::upper_bound(borders_, at) - borders_.begin());
    const Allocation& nearest = *allocations_[index];
    const std::uint64_t offset = at - nearest.address();
    if (offset + nearest.reach() >= nearest.bytes().size() + 2 * nearest.reach()) return {};
    return {first_allocation_region_ + index, static_cast<std::int64_t>(offset)};
}

void MemoryMap::add(Region region, std::byte* bytes, Usage* usage) {
    usages_.push_back(usage);
    regions_.push_back(std::move(region));
    bytes_.push_back(bytes);
}

}  // namespace wf::sim
