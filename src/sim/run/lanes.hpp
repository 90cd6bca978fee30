#pragma once

#include <array>
#include <bit>
#include <cstdint>

#include "sim/observer.hpp"

namespace wf::sim {

inline constexpr std::uint32_t warp_lanes = warp_size;
inline constexpr std::uint32_t max_batch_warps = 32;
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
        for (const std::uint32_t warp : SetBits{warps}) total += std::popcount(masks[warp]);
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
