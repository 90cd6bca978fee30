#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <mutex>
#include <span>
#include <vector>

#include "sim/observer.hpp"

namespace wf::sim {

/// Generic addresses. Each thing lies in the middle of a zone of its own, so far from the next that a wrong 32-bit
/// index cannot reach it, and an address outside it still tells what it was meant for.
namespace address {

inline constexpr int zone_bits = 40;
enum Zone : std::uint32_t { null_zone, code_zone, stack_zone, shared_zone, parameter_zone, first_allocation_zone };

constexpr std::uint64_t zone_of(std::uint64_t address) { return address >> zone_bits; }
constexpr std::uint64_t start_of(std::uint64_t zone) { return (2 * zone + 1) << (zone_bits - 1); }
constexpr std::uint32_t high_word(std::uint64_t zone) { return static_cast<std::uint32_t>(start_of(zone) >> 32); }
constexpr std::uint64_t of_function(std::uint32_t index) { return start_of(code_zone) + index; }

// Local and shared addresses are the low word alone. Shared variables are spaced out in the same way as zones.
inline constexpr std::uint32_t stack_start = 1U << 30;
inline constexpr int shared_bits = 22;
inline constexpr std::uint32_t max_shared_variables = 1U << (32 - shared_bits);
constexpr std::uint32_t shared_start(std::uint32_t index) { return (2 * index + 1) << (shared_bits - 1); }

}  // namespace address

/// Zeroed global or constant memory.
class Allocation {
  public:
    /// Throws Error if the host has no room.
    Allocation(Region region, std::uint64_t address);

    const Region& region() const { return region_; }
    std::uint64_t address() const { return address_; }
    std::span<std::byte> bytes() const { return bytes_; }

  private:
    Region region_;
    std::uint64_t address_;
    std::unique_ptr<void, void (*)(void*)> storage_;
    std::span<std::byte> bytes_;
};

/// The allocations of one executor. Any thread may use it.
class Heap {
  public:
    std::shared_ptr<Allocation> allocate(Region region);
    /// By zone, from the first allocation's; null where there is none now.
    std::vector<std::shared_ptr<Allocation>> snapshot() const;

  private:
    mutable std::mutex mutex_;
    std::vector<std::weak_ptr<Allocation>> zones_;
};

}  // namespace wf::sim
