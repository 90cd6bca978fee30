#pragma once

#include <bit>
#include <cstring>

#include "inspect/probe.hpp"

namespace wf::inspect {

/// What is known of a value besides its bits, as a mask of lanes for each fact.
struct alignas(16) Marks {
    LaneMask from_float = 0;  ///< An integer that came from a float, by arithmetic alone.
    LaneMask wrapped = 0;     ///< It depends on one that did not fit in a byte.
    LaneMask not_finite = 0;  ///< It depends on a NaN or an infinity that has since been turned into a number.
    LaneMask unset = 0;       ///< It is a copy of what nothing was ever assigned to.

    /// The lanes whose value would spoil a pixel.
    LaneMask suspect() const { return wrapped | not_finite | unset; }
};

inline constexpr LaneMask every_lane = ~LaneMask{0};
inline constexpr Marks never_set{.unset = every_lane};

/// These run for every instruction, and compilers leave four separate masks in four registers.
using MarkBits = LaneMask __attribute__((vector_size(sizeof(Marks))));

inline MarkBits bits_of(const Marks& marks) {
    MarkBits bits;
    std::memcpy(&bits, &marks, sizeof bits);
    return bits;
}

inline Marks operator|(const Marks& left, const Marks& right) {
    return std::bit_cast<Marks>(bits_of(left) | bits_of(right));
}
inline Marks operator&(const Marks& left, const Marks& right) {
    return std::bit_cast<Marks>(bits_of(left) & bits_of(right));
}

inline void assign(Marks& to, MarkBits from, LaneMask lanes) {
    const MarkBits merged = (bits_of(to) & ~lanes) | (from & lanes);
    std::memcpy(static_cast<void*>(&to), &merged, sizeof to);
}

inline void assign(Marks& to, const Marks& from, LaneMask lanes) { assign(to, bits_of(from), lanes); }

constexpr Marks in_lanes(LaneMask lanes) { return {lanes, lanes, lanes, lanes}; }

}  // namespace wf::inspect
