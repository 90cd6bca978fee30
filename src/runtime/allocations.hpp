#pragma once

#include <deque>
#include <map>
#include <memory>
#include <optional>

#include <cstdlib>
#include "recording/events.hpp"
#include "runtime/streams.hpp"
#include "sim/memory.hpp"

namespace wf::runtime {

using sim::ByteRange;
using MemoryKind = recording::Allocation::Kind;

/// Work that the host has not waited for, on memory that the host can touch.
struct PendingUse {
    Ticket ticket;
    ByteRange loaded;
    ByteRange stored;
    recording::SiteId site = 0;
    bool is_copy = false;
};

/// What became of the values that kernels stored in an allocation.
struct History {
    ByteRange results;
    ByteRange fetched;  ///< What the host has copied since there were results.
    recording::SiteId fetched_at = 0;
    recording::SiteId overwritten_at = 0;  ///< By a copy from the host, while nothing had read the results.
    bool ever_loaded = false;              ///< By any kernel, even the one that stored them.
    bool passed_on = false;                ///< A later launch, or a copy within the device, has read them.
    std::optional<recording::Launch> last_launch;
};

/// Zeroed pages, which can be mapped twice.
class Pages {
  public:
    Pages() = default;
    /// Throws a Refusal if there is no room.
    explicit Pages(std::size_t bytes);
    /// The same pages as `shared` has, at that address too.
    Pages(const Pages& shared, std::uint64_t address);
    Pages(Pages&& other) noexcept { *this = std::move(other); }
    Pages& operator=(Pages&& other) noexcept;
    ~Pages();

    std::span<std::byte> bytes() const { return bytes_; }

  private:
    std::span<std::byte> bytes_;
};

/// Some of a program's memory that CUDA knows of.
struct Allocation {
    recording::Allocation facts;
    /// Ours to use at any time. The host's own view of it may be locked; see `host_guard.hpp`.
    std::span<std::byte> bytes;
    sim::Usage usage;  ///< With no marks, unless mistakes are looked for.
    History history;
    std::deque<PendingUse> pending;
    bool locked_as_pending = false;               ///< The host's pages are locked just as `pending` calls for.
    std::optional<recording::SavedMemory> saved;  ///< If it has not changed since.

    std::unique_ptr<void, void (*)(void*)> storage{nullptr, std::free};
    std::unique_ptr<void, void (*)(void*)> marks{nullptr, std::free};
    Pages our_view;
    Pages hosts_view;
    std::shared_ptr<sim::Allocation> simulated;

    std::uint64_t address() const { return facts.placement.address; }
    void* pointer() const;
    bool is_tracked() const { return !usage.marks.empty(); }
    sim::Storage as_storage() { return {bytes, is_tracked() ? &usage : nullptr}; }
};

inline std::uint64_t address_of(const void* pointer) { return reinterpret_cast<std::uintptr_t>(pointer); }

/// A program's allocations. Each has an address far from any other, which is not used again for a long time. So a
/// stray or a stale pointer still tells what it was meant for.
class Allocations {
  public:
    static constexpr std::uint64_t capacity = std::uint64_t{8} << 30;

    Allocations(sim::Heap& heap, bool tracks) : heap_(heap), tracks_(tracks) {}

    /// `facts` has no id and no address yet. Throws a Refusal if there is no room.
    Allocation& allocate(recording::Allocation facts);
    /// The host's own memory, which kernels may now use at the same address.
    Allocation& adopt(std::span<std::byte> bytes, recording::SiteId site);
    /// A module's variable, at the address that the simulator gave it.
    Allocation& adopt(const sim::Allocation& variable);
    void release(Allocation& allocation, recording::SiteId site);

    /// The one that holds the address; null if none does.
    Allocation* find(std::uint64_t address) const;
    Allocation* find(const void* pointer) const { return find(address_of(pointer)); }
    /// The one that the address is in or lies nearest to, whether or not it has been freed. Null for the host's memory.
    const recording::Allocation* nearest(std::uint64_t address) const;
    bool is_live(const recording::Allocation& facts) const { return find(facts.placement.address) != nullptr; }
    /// Whether the address is among those that are given out. It needs no lock.
    static bool is_ours(std::uint64_t address);

    std::uint64_t bytes_in_use() const { return in_use_; }
    const std::map<std::uint64_t, std::unique_ptr<Allocation>>& live() const { return live_; }

  private:
    std::uint64_t next_address(std::uint64_t bytes);
    Allocation& enter(std::unique_ptr<Allocation> allocation);

    sim::Heap& heap_;
    bool tracks_;
    std::map<std::uint64_t, std::unique_ptr<Allocation>> live_;
    std::map<std::uint64_t, recording::Allocation> freed_;
    std::deque<std::uint64_t> freed_in_order_;
    std::uint64_t count_ = 0;
    std::uint64_t in_use_ = 0;
    std::uint64_t next_ = 0;
};

}  // namespace wf::runtime
