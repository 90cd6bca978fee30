#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <span>
#include <vector>

#include "sim/memory.hpp"
#include "sim/program.hpp"

namespace wf::sim {

/// What an address points at.
struct Place {
    std::uint32_t region = Access::no_region;
    std::int64_t offset = 0;
};

/// The memory that one launch can reach.
class MemoryMap {
  public:
    static constexpr std::uint32_t stack_region = 0;
    static constexpr std::uint32_t parameter_region = 1;
    static constexpr std::uint32_t first_shared_region = 2;

    MemoryMap(const Heap& heap, const DecodedKernel& program, std::span<std::byte> parameters,
              std::size_t dynamic_shared);

    std::span<const Region> regions() const { return regions_; }
    /// Null for the stack and shared memory, which belong to a batch.
    std::byte* bytes(std::uint32_t region) const { return bytes_[region]; }
    /// For one block, static and dynamic.
    std::size_t shared_size() const { return shared_size_; }

    Place locate(std::uint64_t at) const {
        const std::uint64_t zone = address::zone_of(at);
        const auto offset = static_cast<std::int64_t>(at - address::start_of(zone));
        if (zone >= address::first_allocation_zone) {
            const std::uint64_t region = zone - address::first_allocation_zone + first_allocation_region_;
            if (region >= regions_.size() || bytes_[region] == nullptr) return {};
            return {static_cast<std::uint32_t>(region), offset};
        }
        if (zone == address::shared_zone) {
            // Shared addresses have 32 bits, and wrap.
            const std::uint32_t index = static_cast<std::uint32_t>(at) >> address::shared_bits;
            if (first_shared_region + index >= first_allocation_region_) return {};
            return {first_shared_region + index, (offset & 0xffffffff) - address::shared_start(index)};
        }
        if (zone == address::stack_zone) return {stack_region, offset - address::stack_start};
        return zone == address::parameter_zone ? Place{parameter_region, offset} : Place{};
    }

  private:
    void add(Region region, std::byte* bytes);

    std::vector<std::shared_ptr<Allocation>> allocations_;
    std::vector<Region> regions_;
    std::vector<std::byte*> bytes_;
    std::uint32_t first_allocation_region_ = 0;
    std::size_t shared_size_ = 0;
};

}  // namespace wf::sim
