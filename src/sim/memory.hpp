#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <mutex>
#include <span>
#include <vector>

#include <algorithm>
#include <atomic>
#include <limits>
#include <map>
#include <string_view>
#include "core/pages.hpp"
#include "sim/observer.hpp"

namespace wf::sim {

/// Generic addresses. Each thing lies in the middle of a zone of its own, so far from the next that a wrong 32-bit
/// index cannot reach it, and an address outside it still tells what it was meant for.
namespace address {

inline constexpr int zone_bits = 40;
/// The zones before the first buffer's are addresses that a host can have, so a whole program's memory lies there.
enum Zone : std::uint32_t {
    null_zone,
    code_zone,
    stack_zone,
    shared_zone,
    parameter_zone,
    first_buffer_zone = 1 << 8,
    first_variable_zone = 1 << 22,
};

constexpr std::uint64_t zone_of(std::uint64_t address) { return address >> zone_bits; }
constexpr std::uint64_t start_of(std::uint64_t zone) { return (2 * zone + 1) << (zone_bits - 1); }
constexpr std::uint32_t high_word(std::uint64_t zone) { return static_cast<std::uint32_t>(start_of(zone) >> 32); }
/// Functions and variables get their addresses from their names. So a pointer that a program stored while it ran the
/// optimised code still holds when one of its launches is replayed with the `-G` code.
std::uint64_t of_function(std::string_view name);

// Local and shared addresses are the low word alone. Shared variables are spaced out in the same way as zones.
inline constexpr std::uint32_t stack_start = 1U << 30;
inline constexpr int shared_bits = 22;
inline constexpr std::uint32_t max_shared_variables = 1U << (32 - shared_bits);
constexpr std::uint32_t shared_start(std::uint32_t index) { return (2 * index + 1) << (shared_bits - 1); }

}  // namespace address

/// Bytes `begin` up to `end` of some memory. It starts empty, and grows.
struct ByteRange {
    std::size_t begin = std::numeric_limits<std::size_t>::max();
    std::size_t end = 0;

    bool empty() const { return begin >= end; }
    std::size_t size() const { return empty() ? 0 : end - begin; }
    bool contains(std::size_t offset) const { return offset >= begin && offset < end; }
    void add(ByteRange other) { *this = {std::min(begin, other.begin), std::max(end, other.end)}; }
    bool operator==(const ByteRange&) const = default;
};

/// What launches do to one allocation, for a runtime that keeps track. The runtime clears what it has read.
struct Usage {
    enum Mark : std::uint8_t { written = 1, plainly_stored = 2, plainly_loaded = 4 };

    std::span<std::uint8_t> marks;  ///< One for each byte. Atomic and volatile accesses are not plain.
    bool marks_loads = false;
    ByteRange loaded;
    ByteRange stored;
};

/// Memory that belongs to someone else, and outlives its allocation.
struct Storage {
    std::span<std::byte> bytes;
    Usage* usage = nullptr;
};

/// Global or constant memory: zeroed and its own, unless it is given some.
class Allocation {
  public:
    /// Throws Error if the host has no room.
    Allocation(Region region, std::uint64_t address, std::uint64_t reach, Storage storage, Pages pages);

    const Region& region() const { return region_; }
    std::uint64_t address() const { return address_; }
    /// As `BufferPlace::reach`.
    std::uint64_t reach() const { return reach_; }
    std::span<std::byte> bytes() const {
        if (unused_.load(std::memory_order_relaxed)) unused_ = false;
        return storage_.bytes;
    }
    /// Whether nobody has had its `bytes` yet, so that they are zeros which the system has not had to supply.
    bool is_unused() const { return unused_; }
    bool owns_bytes() const { return own_ != nullptr; }
    Usage* usage() const { return storage_.usage; }
    /// Its bytes, if they lie in huge pages and nobody has asked before. See `take_pages`.
    std::span<std::byte> untaken_bytes() const { return untaken_.exchange(false) ? bytes() : std::span<std::byte>(); }

  private:
    Region region_;
    std::uint64_t address_;
    std::uint64_t reach_;
    std::shared_ptr<std::byte> own_;
    mutable std::atomic<bool> unused_ = false;
    mutable std::atomic<bool> untaken_ = false;
    Storage storage_;
};

/// The allocations of one executor. Any thread may use it.
class Heap {
  public:
    explicit Heap(Pages pages = Pages::huge) : pages_(pages) {}

    /// At the placement's address or, if it has none, in a zone of its own.
    std::shared_ptr<Allocation> allocate(Region region, const BufferPlace& placement = {}, Storage storage = {});
    /// In the zone that goes with that name, unless another has taken it.
    std::shared_ptr<Allocation> allocate_variable(std::string_view name, Region region, Storage storage = {});
    /// Those that there are now, in order of address.
    std::vector<std::shared_ptr<Allocation>> snapshot();

  private:
    std::shared_ptr<Allocation> allocate_from(std::uint64_t zone, Region region, Storage storage);
    void tidy();

    Pages pages_;
    std::mutex mutex_;
    std::size_t size_when_tidied_ = 0;
    std::map<std::uint64_t, std::weak_ptr<Allocation>> by_address_;
};

}  // namespace wf::sim
