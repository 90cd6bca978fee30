#include "sim/run/memory_map.hpp"

#include <algorithm>
#include <utility>

namespace wf::sim {

MemoryMap::MemoryMap(const Heap& heap, const DecodedKernel& program, std::span<std::byte> parameters,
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
        add(allocation ? allocation->region() : Region{}, allocation ? allocation->bytes().data() : nullptr);
    }
}

void MemoryMap::add(Region region, std::byte* bytes) {
    regions_.push_back(std::move(region));
    bytes_.push_back(bytes);
}

}  // namespace wf::sim
