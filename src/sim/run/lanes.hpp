#pragma once

#include <array>
#include <bit>
#include <cstdint>

#include "sim/observer.hpp"

namespace wf::sim {

inline constexpr std::uint32_t warp_lanes = warp_size;
inline constexpr std::uint32_t max_batch_warps = 32;
inline constexpr std::size_t max_batch_lanes = std::size_t{max_batch_warps} * warp_lanes;
inline constexpr LaneMask all_lanes = 0xffffffff;

/// The positions of the ones in a word, lowest first, for a range-based `for`.
struct SetBits {
    std::uint32_t bits;

    SetBits begin() const { return *this; }
    static SetBits end() { return {0}; }
    std::uint32_t operator*() const { return std::countr_zero(bits); }
    void operator++() { bits &= bits - 1; }
    bool operator==(const SetBits&) const = default;
};

/// `std::popcount` is a call of a library function, unless the whole program is built for newer processors alone.
constexpr std::uint32_t count_bits(std::uint32_t bits) {
    bits -= bits >> 1 & 0x55555555;
    bits = (bits & 0x33333333) + (bits >> 2 & 0x33333333);
    bits = (bits + (bits >> 4)) & 0x0f0f0f0f;
    bits += bits >> 8;
    return (bits + (bits >> 16)) & 0x3f;
}

/// Some of the lanes of a batch.
struct LaneSet {
    std::uint32_t warps = 0;  ///< Those that have any. The other masks are zero.
    std::array<LaneMask, max_batch_warps> masks{};

    bool empty() const { return warps == 0; }

    std::uint32_t first() const {
        const std::uint32_t warp = *SetBits{warps};
        return warp * warp_lanes + *SetBits{masks[warp]};
    }

    std::uint32_t count() const {
        std::uint32_t total = 0;
        for (const LaneMask mask : masks) total += count_bits(mask);
        return total;
    }

    void add(std::uint32_t warp, LaneMask lanes) {
        masks[warp] |= lanes;
        warps |= static_cast<std::uint32_t>(lanes != 0) << warp;
    }
    void add(std::uint32_t lane) { add(lane / warp_lanes, LaneMask{1} << lane % warp_lanes); }

    void add(const LaneSet& other) {
        warps |= other.warps;
        for (const std::uint32_t warp : SetBits{other.warps}) masks[warp] |= other.masks[warp];
    }

    void remove(const LaneSet& other) {
        for (const std::uint32_t warp : SetBits{other.warps}) {
            masks[warp] &= ~other.masks[warp];
            if (masks[warp] == 0) warps &= ~(1U << warp);
        }
    }

    template <typename Visit>
    void for_each(Visit visit) const {
        for (const std::uint32_t warp : SetBits{warps}) {
            const std::uint32_t first = warp * warp_lanes;
            if (masks[warp] == all_lanes) {
                for (std::uint32_t lane = first; lane != first + warp_lanes; ++lane) visit(lane);
            } else {
                for (const std::uint32_t lane : SetBits{masks[warp]}) visit(first + lane);
            }
        }
    }
};

}  // namespace wf::sim
