#include "sim/memory.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cstdlib>
#include <utility>

#include "core/error.hpp"
#include "core/pages.hpp"

namespace wf::sim {

namespace {

/// FNV-1a, which unlike `std::hash` is the same in every process.
std::uint64_t hash_of(std::string_view name) {
    std::uint64_t hash = 0xcbf29ce484222325;
    for (const char letter : name) hash = (hash ^ static_cast<unsigned char>(letter)) * 0x100000001b3;
    return hash ^ hash >> 32;
}

}  // namespace

std::uint64_t address::of_function(std::string_view name) {
    return start_of(code_zone) + hash_of(name) % start_of(null_zone);
}

// calloc leaves pages untouched until the kernel uses them. Starting on a cache line keeps blocks that run on
// different cores from sharing lines.
Allocation::Allocation(Region region, std::uint64_t address, std::uint64_t reach, Storage storage)
    : region_(std::move(region)), address_(address), reach_(reach), own_(nullptr, std::free), storage_(storage) {
    if (storage.bytes.data() != nullptr) return;
    constexpr std::size_t line = 64;
    constexpr auto largest = static_cast<std::size_t>(std::min<std::uint64_t>(1ULL << 35, SIZE_MAX / 2));
    std::size_t room = region_.size + line;
    if (region_.size <= largest) own_.reset(std::calloc(room, 1));
    if (!own_) throw Error(fmt::format("There is no room for the {} bytes of `{}`.", region_.size, region_.name));
    // A larger one may be meant to be used only here and there.
    if (room < std::size_t{1} << 30 && !region_.is_heap) prefer_huge_pages(own_.get(), room);
    void* start = own_.get();
    storage_.bytes = {static_cast<std::byte*>(std::align(line, region_.size, start, room)), region_.size};
}

std::shared_ptr<Allocation> Heap::allocate(Region region, const BufferPlace& placement, Storage storage) {
    region.texture = placement.texture;
    if (placement.address == 0) return allocate_from(address::first_buffer_zone, std::move(region), storage);
    auto allocation = std::make_shared<Allocation>(std::move(region), placement.address, placement.reach, storage);
    const std::scoped_lock lock(mutex_);
    by_address_[placement.address] = allocation;
    // A program may allocate and free for ever without a launch.
    if (by_address_.size() > 2 * size_when_tidied_) tidy();
    return allocation;
}

std::shared_ptr<Allocation> Heap::allocate_variable(std::string_view name, Region region, Storage storage) {
    return allocate_from(address::first_variable_zone + hash_of(name) % address::first_variable_zone, std::move(region),
                         storage);
}

std::shared_ptr<Allocation> Heap::allocate_from(std::uint64_t zone, Region region, Storage storage) {
    const std::scoped_lock lock(mutex_);
    while (!by_address_[address::start_of(zone)].expired()) ++zone;
    auto allocation = std::make_shared<Allocation>(std::move(region), address::start_of(zone),
                                                   address::start_of(address::null_zone), storage);
    by_address_[allocation->address()] = allocation;
    return allocation;
}

void Heap::tidy() {
    std::erase_if(by_address_, [](const auto& entry) { return entry.second.expired(); });
    size_when_tidied_ = by_address_.size();
}

std::vector<std::shared_ptr<Allocation>> Heap::snapshot() {
    const std::scoped_lock lock(mutex_);
    tidy();
    std::vector<std::shared_ptr<Allocation>> allocations;
    allocations.reserve(by_address_.size());
    for (const auto& [start, weak] : by_address_)
        if (std::shared_ptr<Allocation> allocation = weak.lock()) allocations.push_back(std::move(allocation));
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
