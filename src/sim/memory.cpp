#include "sim/memory.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <utility>

#include "core/error.hpp"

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

Allocation::Allocation(Region region, std::uint64_t address, std::uint64_t reach, Storage storage, Pages pages)
    : region_(std::move(region)), address_(address), reach_(reach), storage_(storage) {
    if (storage.bytes.data() != nullptr) return;
    constexpr auto largest = static_cast<std::size_t>(std::min<std::uint64_t>(1ULL << 35, SIZE_MAX / 2));
    // These may be meant to be used only here and there.
    if (region_.size >= std::size_t{1} << 30 || region_.is_heap) pages = Pages::small;
    if (region_.size <= largest) own_ = allocate_zeros(region_.size, pages);
    if (!own_) throw Error(fmt::format("There is no room for the {} bytes of `{}`.", region_.size, region_.name));
    storage_.bytes = {own_.get(), region_.size};
    unused_ = true;
    untaken_ = pages == Pages::huge;
}

std::shared_ptr<Allocation> Heap::allocate(Region region, const BufferPlace& placement, Storage storage) {
    region.texture = placement.texture;
    if (placement.address == 0) return allocate_from(address::first_buffer_zone, std::move(region), storage);
    auto allocation =
        std::make_shared<Allocation>(std::move(region), placement.address, placement.reach, storage, pages_);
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
                                                   address::start_of(address::null_zone), storage, pages_);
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
