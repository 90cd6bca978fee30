#include "runtime/allocations.hpp"

#include <fmt/format.h>
#include <sys/mman.h>

#include <algorithm>

#include "runtime/refusal.hpp"

namespace wf::runtime {
namespace {

// Linux puts nothing here: an executable and its heap lie above or far below, and libraries near the top.
constexpr std::uint64_t first_address = 0x2000'0000'0000;
constexpr std::uint64_t first_crowded_address = 0x4000'0000'0000;
constexpr std::uint64_t last_address = 0x5000'0000'0000;
/// Any 32-bit index into 16-byte elements stays within this. The first 256 allocations are twice as far apart.
constexpr std::uint64_t widest_reach = std::uint64_t{1} << 36;
constexpr std::uint64_t crowded_gap = 2 << 20;
constexpr std::size_t freed_remembered = 4096;

[[noreturn]] void refuse_allocation(std::uint64_t bytes, std::uint64_t available) {
    refuse(cudaErrorMemoryAllocation,
           fmt::format("it asks for {} bytes, and the simulated card has {} left.", fmt::group_digits(bytes),
                       fmt::group_digits(available)),
           "Check how the size is worked out, and free what is no longer needed.");
}

// NOLINTNEXTLINE(performance-no-int-to-ptr): the addresses are of our own choosing.
void* pointer_at(std::uint64_t address) { return reinterpret_cast<void*>(address); }

/// calloc leaves the pages untouched until they are used.
void* zeroed(std::size_t bytes, std::unique_ptr<void, void (*)(void*)>& owner) {
    constexpr std::size_t line = 64;
    std::size_t room = bytes + line;
    owner.reset(std::calloc(room, 1));
    if (!owner) refuse_allocation(bytes, 0);
    void* start = owner.get();
    return std::align(line, bytes, start, room);
}

template <typename Map, typename Facts>
void consider_neighbours(const Map& map, std::uint64_t address, Facts facts_of, const recording::Allocation*& best) {
    const auto distance = [&](const recording::Allocation& facts) {
        const std::uint64_t start = facts.placement.address;
        return address < start ? start - address : std::max(address + 1, start + facts.bytes) - start - facts.bytes;
    };
    const auto consider = [&](const recording::Allocation& facts) {
        if (distance(facts) <= facts.placement.reach && (best == nullptr || distance(facts) < distance(*best)))
            best = &facts;
    };
    const auto after = map.upper_bound(address);
    if (after != map.begin()) consider(facts_of(std::prev(after)->second));
    if (after != map.end()) consider(facts_of(after->second));
}

}  // namespace

Pages::Pages(std::size_t bytes) {
    void* const start =
        ::mmap(nullptr, bytes, PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
    if (start == MAP_FAILED) refuse_allocation(bytes, 0);
    bytes_ = {static_cast<std::byte*>(start), bytes};
}

Pages::Pages(const Pages& shared, std::uint64_t address) {
    // An old size of 0 asks for a second mapping of the same pages.
    void* const start =
        ::mremap(shared.bytes_.data(), 0, shared.bytes_.size(), MREMAP_MAYMOVE | MREMAP_FIXED, pointer_at(address));
    if (start == MAP_FAILED) refuse_allocation(shared.bytes_.size(), 0);
    bytes_ = {static_cast<std::byte*>(start), shared.bytes_.size()};
}

Pages& Pages::operator=(Pages&& other) noexcept {
    std::swap(bytes_, other.bytes_);
    return *this;
}

Pages::~Pages() {
    if (!bytes_.empty()) ::munmap(bytes_.data(), bytes_.size());
}

void* Allocation::pointer() const { return pointer_at(address()); }

bool Allocations::is_ours(std::uint64_t address) {
    return address >= first_address - widest_reach && address < last_address + widest_reach;
}

std::uint64_t Allocations::next_address(std::uint64_t bytes) {
    next_ = std::max(next_, first_address);
    if (next_ < first_crowded_address) return std::exchange(next_, next_ + 2 * widest_reach);
    const auto room_for = [](std::uint64_t size) { return (divide_up(size, crowded_gap) + 1) * crowded_gap; };
    for (;;) {
        if (next_ + room_for(bytes) > last_address) next_ = first_crowded_address;
        const auto after = live_.lower_bound(next_ + room_for(bytes));
        const Allocation* const before = after == live_.begin() ? nullptr : std::prev(after)->second.get();
        if (before == nullptr || before->address() + room_for(before->facts.bytes) <= next_) break;
        next_ = before->address() + room_for(before->facts.bytes);
    }
    freed_.erase(freed_.lower_bound(next_), freed_.lower_bound(next_ + room_for(bytes)));
    return std::exchange(next_, next_ + room_for(bytes));
}

Allocation& Allocations::allocate(recording::Allocation facts) {
    if (facts.bytes > capacity - in_use_) refuse_allocation(facts.bytes, capacity - in_use_);
    facts.placement.address = next_address(facts.bytes);
    facts.placement.reach = widest_reach;
    auto made = std::make_unique<Allocation>(Allocation{std::move(facts)});
    const std::size_t bytes = made->facts.bytes;
    if (made->facts.host_can_touch()) {
        made->our_view = Pages(bytes);
        made->hosts_view = Pages(made->our_view, made->address());
        made->bytes = made->our_view.bytes();
        made->usage.marks_loads = true;
    } else {
        made->bytes = {static_cast<std::byte*>(zeroed(bytes, made->storage)), bytes};
    }
    if (tracks_) made->usage.marks = {static_cast<std::uint8_t*>(zeroed(bytes, made->marks)), bytes};
    in_use_ += bytes;
    return enter(std::move(made));
}

Allocation& Allocations::adopt(std::span<std::byte> bytes, recording::SiteId site) {
    const recording::Allocation facts{.kind = MemoryKind::registered,
                                      .placement = {.address = address_of(bytes.data())},
                                      .bytes = bytes.size(),
                                      .made = site};
    auto made = std::make_unique<Allocation>(Allocation{facts, bytes});
    if (tracks_) made->usage.marks = {static_cast<std::uint8_t*>(zeroed(bytes.size(), made->marks)), bytes.size()};
    return enter(std::move(made));
}

Allocation& Allocations::adopt(const sim::Allocation& variable) {
    const recording::Allocation facts{.kind = MemoryKind::variable,
                                      .placement = {variable.address(), variable.reach()},
                                      .bytes = variable.bytes().size(),
                                      .symbol = variable.region().variable->name};
    return enter(std::make_unique<Allocation>(Allocation{facts, variable.bytes()}));
}

Allocation& Allocations::enter(std::unique_ptr<Allocation> allocation) {
    allocation->facts.id = ++count_;
    if (allocation->facts.kind != MemoryKind::variable)
        allocation->simulated = heap_.allocate({.name = "memory", .size = allocation->facts.bytes},
                                               allocation->facts.placement, allocation->as_storage());
    const std::uint64_t address = allocation->address();
    return *(live_[address] = std::move(allocation));
}

void Allocations::release(Allocation& allocation, recording::SiteId site) {
    const std::uint64_t address = allocation.address();
    if (is_ours(address)) {
        in_use_ -= allocation.facts.bytes;
        (freed_[address] = allocation.facts).freed = site;
        freed_in_order_.push_back(address);
    }
    if (freed_in_order_.size() > freed_remembered) {
        freed_.erase(freed_in_order_.front());
        freed_in_order_.pop_front();
    }
    live_.erase(address);
}

Allocation* Allocations::find(std::uint64_t address) const {
    const auto after = live_.upper_bound(address);
    if (after == live_.begin()) return nullptr;
    Allocation* const before = std::prev(after)->second.get();
    return address - before->address() < before->facts.bytes ? before : nullptr;
}

const recording::Allocation* Allocations::nearest(std::uint64_t address) const {
    const recording::Allocation* best = nullptr;
    consider_neighbours(
        live_, address, [](const auto& owner) -> const recording::Allocation& { return owner->facts; }, best);
    consider_neighbours(freed_, address, std::identity(), best);
    return best;
}

}  // namespace wf::runtime
