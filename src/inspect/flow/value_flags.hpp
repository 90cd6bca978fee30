#pragma once

#include <bit>
#include <cstring>

#include "inspect/run/probe.hpp"

namespace wf::inspect {

/// What is known of a value besides its bits, as a mask of lanes for each fact.
struct alignas(16) ValueFlags {
    LaneMask from_float = 0;  ///< An integer that came from a float, by arithmetic alone.
    LaneMask wrapped = 0;     ///< It depends on one that did not fit in a byte.
    LaneMask not_finite = 0;  ///< It depends on a NaN or an infinity that has since been turned into a number.
    LaneMask unset = 0;       ///< It is a copy of what nothing was ever assigned to.

    /// The lanes whose value would spoil an output.
    LaneMask suspect() const { return wrapped | not_finite | unset; }
};

inline constexpr LaneMask every_lane = ~LaneMask{0};
inline constexpr ValueFlags never_set{.unset = every_lane};

/// These run for every instruction, and compilers leave four separate masks in four registers.
using FlagBits = LaneMask __attribute__((vector_size(sizeof(ValueFlags))));

inline FlagBits bits_of(const ValueFlags& flags) {
    FlagBits bits;
    std::memcpy(&bits, &flags, sizeof bits);
    return bits;
}

inline ValueFlags operator|(const ValueFlags& left, const ValueFlags& right) {
    return std::bit_cast<ValueFlags>(bits_of(left) | bits_of(right));
}
inline ValueFlags operator&(const ValueFlags& left, const ValueFlags& right) {
    return std::bit_cast<ValueFlags>(bits_of(left) & bits_of(right));
}

inline void assign(ValueFlags& to, FlagBits from, LaneMask lanes) {
    const FlagBits merged = (bits_of(to) & ~lanes) | (from & lanes);
    std::memcpy(static_cast<void*>(&to), &merged, sizeof to);
}

inline void assign(ValueFlags& to, const ValueFlags& from, LaneMask lanes) { assign(to, bits_of(from), lanes); }

constexpr ValueFlags in_lanes(LaneMask lanes) { return {lanes, lanes, lanes, lanes}; }

}  // namespace wf::inspect
