#pragma once

#include <cstdint>
#include <cstring>

#include "inspect/run/batch_probe.hpp"

namespace wf::inspect {

// Neighbouring lanes mostly go to neighbouring places, and then a piece of eight can be dealt with in SIMD.

inline constexpr std::uint32_t piece_lanes = 8;

/// A word for each lane of a piece. It has two halves because every processor's vectors can hold four.
struct PieceWords {
    using Half = std::uint32_t __attribute__((vector_size(16)));
    Half low{};
    Half high{};

    static PieceWords at(const void* place) {
        PieceWords words;
        std::memcpy(static_cast<void*>(&words), place, sizeof words);
        return words;
    }
    /// `first`, `first + step` and so on.
    static PieceWords counting(std::uint32_t first, int step_shift = 0) {
        return {first + (Half{0, 1, 2, 3} << step_shift), first + (Half{4, 5, 6, 7} << step_shift)};
    }
    void store(void* place) const { std::memcpy(place, this, sizeof *this); }

    /// `test` takes a half of this and of the other, and gives bits for each lane. Whether any is set.
    template <typename Test>
    bool any(const PieceWords& other, Test test) const {
        using Wide = std::uint64_t __attribute__((vector_size(16)));
        const auto bits = std::bit_cast<Wide>(test(low, other.low) | test(high, other.high));
        return (bits[0] | bits[1]) != 0;
    }
    template <typename Test>
    bool any(Test test) const {
        return any(*this, [test](Half words, Half /*the same*/) { return test(words); });
    }
    bool operator==(const PieceWords& other) const {
        return !any(other, [](Half one, Half two) { return one ^ two; });
    }
};

/// Offers `take` the first lane of each whole piece whose offsets go up by `1 << step_shift`. Returns the lanes of the
/// other pieces, and of those for which it returned false.
template <typename Take>
LaneSet take_pieces(const sim::BatchAccess& access, const LaneSet& lanes, int step_shift, Take take) {
    LaneSet others;
    for (const std::uint32_t index : sim::SetBits{lanes.warps}) {
        LaneMask left = lanes.masks[index];
        for (std::uint32_t lane = 0; lane < warp_size; lane += piece_lanes) {
            const LaneMask piece = first_lanes(piece_lanes) << lane;
            const std::uint32_t* const words = access.words.warp(index) + lane;
            if ((left & piece) == piece && PieceWords::at(words) == PieceWords::counting(words[0], step_shift) &&
                take(index * warp_size + lane))
                left &= ~piece;
        }
        others.add(index, left);
    }
    return others;
}

}  // namespace wf::inspect
