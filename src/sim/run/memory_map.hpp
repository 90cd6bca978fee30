#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <span>
#include <vector>

#include "sim/memory.hpp"
#include "sim/program.hpp"

namespace wf::sim {

/// The memory that one launch can reach.
class MemoryMap {
  public:
    static constexpr std::uint32_t stack_region = 0;
    static constexpr std::uint32_t parameter_region = 1;
    static constexpr std::uint32_t first_shared_region = 2;

    MemoryMap(Heap& heap, const DecodedKernel& program, std::span<std::byte> parameters, std::size_t dynamic_shared);

    std::span<const Region> regions() const { return regions_; }
    /// Null for the stack and shared memory, which belong to a batch.
    std::byte* bytes(std::uint32_t region) const { return bytes_[region]; }
    /// For one block, static and dynamic.
    std::size_t shared_size() const { return shared_size_; }
    /// Null unless the region is an allocation.
    const Allocation* allocation(std::uint32_t region) const {
        return region - first_allocation_region_ < allocations_.size()
                   ? allocations_[region - first_allocation_region_].get()
                   : nullptr;
    }
    /// Null unless someone keeps track of the region.
    Usage* usage(std::uint32_t region) const { return usages_[region]; }
    /// Null if the code has no `malloc`.
    const Allocation* device_heap() const { return device_heap_; }

    Place locate(std::uint64_t at) const {
        const std::uint64_t zone = address::zone_of(at);
        const auto offset = static_cast<std::int64_t>(at - address::start_of(zone));
        if (zone < address::stack_zone || zone > address::parameter_zone) return nearest_allocation(at);
        if (zone == address::shared_zone) {
            // Shared addresses have 32 bits, and wrap.
            const std::uint32_t index = static_cast<std::uint32_t>(at) >> address::shared_bits;
            if (first_shared_region + index >= first_allocation_region_) return {};
            return {first_shared_region + index, (offset & 0xffffffff) - address::shared_start(index)};
        }
        if (zone == address::stack_zone) return {stack_region, offset - address::stack_start};
        return {parameter_region, offset};
    }

  private:
    void add(Region region, std::byte* bytes, Usage* usage = nullptr);
    Place nearest_allocation(std::uint64_t at) const;

    std::vector<std::shared_ptr<Allocation>> allocations_;
    std::vector<Region> regions_;
    std::vector<std::byte*> bytes_;
    std::vector<Usage*> usages_;
    /// For each allocation but the last, the first address that is nearer to the next.
    std::vector<std::uint64_t> borders_;
    const Allocation* device_heap_ = nullptr;
    std::uint32_t first_allocation_region_ = 0;
    std::size_t shared_size_ = 0;
};

}  // namespace wf::sim
