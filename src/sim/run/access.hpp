#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <span>

#include "sim/run/handlers.hpp"
#include "sim/run/memory_map.hpp"
#include "sim/run/rows.hpp"
#include "sim/run/scheduler.hpp"

namespace wf::sim {

enum class Verdict : std::uint8_t { fine, outside, read_only, private_atomic, misaligned };

Verdict judge(const Interpreter& interpreter, const CallFrame& frame, Place place, std::uint32_t size,
              Access::Kind kind);

/// Where the active lanes' accesses go, when they are all fine and in one region. That is nearly always so.
struct CommonRegion {
    bool valid = false;
    Place first;      ///< Of the lowest address.
    Word lowest = 0;  ///< The low word of that address.
    Word length = 0;  ///< From there to the highest.
};

CommonRegion common_region(Interpreter& interpreter, const Op& op, Access::Kind kind);

/// One texel for each of some lanes, all of one texture.
struct TexelLoads {
    std::uint32_t region = 0;
    std::uint32_t size = 0;
    LaneSet lanes;
    std::array<Word, max_batch_lanes> offsets{};
};

/// The work of some accesses, in which the lanes reach that many words each at addresses of their own.
inline std::uint64_t access_work(const LaneSet& lanes, std::uint64_t accesses, std::uint64_t varying_words) {
    constexpr std::uint64_t checking_work = 10;
    constexpr std::uint64_t warp_word_work = 12;
    const bool alone = std::has_single_bit(lanes.warps) && std::has_single_bit(lanes.masks[*SetBits{lanes.warps}]);
    return accesses * checking_work + (alone ? 0 : varying_words * warp_word_work * count_bits(lanes.warps));
}

/// One lane's place. If its access must be dropped, reports that and returns a place in no region.
Place checked_place(Interpreter& interpreter, const Op& op, std::uint32_t lane, Access::Kind kind);

/// Where all lanes store to one place, the first one's bytes stay.
void store_first_lane(std::byte* to, std::span<const Row> rows, std::size_t size, const LaneSet& lanes);

/// For any place but on the stack.
std::byte* host_address(Interpreter& interpreter, Place place, std::uint32_t lane);

// These need a place that is fine.
void read_place(Interpreter& interpreter, Place place, std::uint32_t lane, std::span<std::byte> bytes);
void write_place(Interpreter& interpreter, Place place, std::uint32_t lane, std::span<const std::byte> bytes);

/// Reads at any alignment and reports nothing. False if the bytes are out of bounds.
bool peek(Interpreter& interpreter, const CallFrame& frame, std::uint32_t lane, std::uint64_t at,
          std::span<std::byte> bytes);

}  // namespace wf::sim
