#include "sim/memory.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cstdlib>
#include <utility>

#include "core/error.hpp"

namespace wf::sim {

// calloc leaves pages untouched until the kernel uses them. Starting on a cache line keeps blocks that run on
// different cores from sharing lines.
Allocation::Allocation(Region region, std::uint64_t address)
    : region_(std::move(region)), address_(address), storage_(nullptr, std::free) {
    constexpr std::size_t line = 64;
    constexpr std::size_t largest = std::size_t{1} << 35;
    std::size_t room = region_.size + line;
    if (region_.size <= largest) storage_.reset(std::calloc(room, 1));
    if (!storage_) throw Error(fmt::format("There is no room for the {} bytes of `{}`.", region_.size, region_.name));
    void* start = storage_.get();
    bytes_ = {static_cast<std::byte*>(std::align(line, region_.size, start, room)), region_.size};
}

std::shared_ptr<Allocation> Heap::allocate(Region region) {
    const std::scoped_lock lock(mutex_);
    auto zone = std::ranges::find_if(zones_, &std::weak_ptr<Allocation>::expired);
    if (zone == zones_.end()) zone = zones_.emplace(zone);
    const std::uint64_t start = address::start_of(address::first_allocation_zone + (zone - zones_.begin()));
    auto allocation = std::make_shared<Allocation>(std::move(region), start);
    *zone = allocation;
    return allocation;
}

std::vector<std::shared_ptr<Allocation>> Heap::snapshot() const {
    const std::scoped_lock lock(mutex_);
    std::vector<std::shared_ptr<Allocation>> allocations;
    allocations.reserve(zones_.size());
    for (const std::weak_ptr<Allocation>& zone : zones_) allocations.push_back(zone.lock());
    return allocations;
}

Memory memory_of(const Region& region) {
    using enum Memory::Kind;
    const ptx::Variable* const variable = region.variable;
    Memory memory{.name = region.buffer != nullptr || variable != nullptr ? region.name : "",
                  .symbol = variable != nullptr ? variable->name : "",
                  .bytes = region.size};
    switch (region.space) {
    case ptx::Space::shared: memory.kind = variable == nullptr || variable->size == 0 ? dynamic_shared : shared; break;
    case ptx::Space::local: memory.kind = local; break;
    case ptx::Space::global: memory.kind = region.buffer != nullptr ? buffer : device; break;
    default: memory.kind = constant; break;
    }
    return memory;
}

}  // namespace wf::sim
