#pragma once

#include <array>
#include <bit>

#include "sim/generate/circuit.hpp"

/// Lets a circuit be written as an expression.
namespace wf::sim::gates {

/// A wire, with operators that add gates to its circuit.
struct Bits {
    Circuit* circuit = nullptr;
    Wire wire = 0;

    Bits word(Word value) const { return {circuit, circuit->constant(value)}; }
    Bits real(float value) const { return word(std::bit_cast<Word>(value)); }
    Node node() const { return (*circuit)[wire]; }
    std::optional<Word> known() const { return circuit->known(wire); }

    auto operator<=>(const Bits&) const = default;
};

using Pair = std::array<Bits, 2>;  ///< The low word and the high word.

template <typename... More>
Bits gate(Gate kind, Bits first, More... more) {
    return {first.circuit, first.circuit->add(kind, {first.wire, more.wire...})};
}

inline Bits operator+(Bits a, Bits b) { return gate(Gate::add, a, b); }
inline Bits operator-(Bits a, Bits b) { return gate(Gate::subtract, a, b); }
inline Bits operator&(Bits a, Bits b) { return gate(Gate::bit_and, a, b); }
inline Bits operator|(Bits a, Bits b) { return gate(Gate::bit_or, a, b); }
inline Bits operator^(Bits a, Bits b) { return gate(Gate::bit_xor, a, b); }
inline Bits operator~(Bits a) { return a ^ Bits{a.circuit, Circuit::ones}; }
inline Bits operator<<(Bits a, Word by) { return gate(Gate::shift_left, a, a.word(by)); }
inline Bits operator>>(Bits a, Word by) { return gate(Gate::shift_right_u, a, a.word(by)); }
inline Bits shifted_down(Bits a, Word by) { return gate(Gate::shift_right_s, a, a.word(by)); }
inline Bits unless(Bits mask, Bits a) { return gate(Gate::and_not, mask, a); }
inline Bits either(Bits mask, Bits yes, Bits no) { return gate(Gate::select_lanes, yes, no, mask); }

inline Bits compare(Comparison how, Bits a, Bits b, Gate kind = Gate::compare_f32) {
    return {a.circuit, a.circuit->add(kind, {a.wire, b.wire}, static_cast<Word>(how))};
}
inline Bits equal_words(Bits a, Bits b) { return compare(Comparison::equal, a, b, Gate::compare_s); }
inline Bits less_u(Bits a, Bits b) { return compare(Comparison::less, a, b, Gate::compare_u); }

inline Bits pack_halves(Bits a, Bits b) { return (a & a.word(0xffff)) | b << 16; }
inline Bits pack_bytes(Bits a, Bits b, Bits c, Bits d) {
    return gate(Gate::select_bits, pack_halves(a, c), pack_halves(b, d) << 8, a.word(0x00ff00ff));
}

inline Pair add_64(Pair a, Pair b) {
    const Bits low = a[0] + b[0];
    return {low, b[0].known() == 0 ? a[1] + b[1] : a[1] + b[1] - less_u(low, b[0])};
}

/// The index times `1 << shift`, as 64 bits.
inline Pair scaled_index(Bits index, Word shift, bool is_signed) {
    return {index << shift, is_signed ? shifted_down(index, 32 - shift) : index >> (32 - shift)};
}

}  // namespace wf::sim::gates
