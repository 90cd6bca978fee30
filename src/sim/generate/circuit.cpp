#include "sim/generate/circuit.hpp"

#include <algorithm>
#include <bit>
#include <optional>

#include "sim/math/series.hpp"

namespace wf::sim {
namespace gates {

/// A wire, with operators that add gates to its circuit.
struct Bits {
    Circuit* circuit = nullptr;
    Circuit::Wire wire = 0;

    Bits word(Word value) const { return {circuit, circuit->constant(value)}; }
    Bits real(float value) const { return word(std::bit_cast<Word>(value)); }
};

template <typename... More>
Bits gate(Gate kind, Bits first, More... more) {
    return {first.circuit, first.circuit->add(kind, {first.wire, more.wire...})};
}

using Pair = std::array<Bits, 2>;
constexpr Word sign_bit = 0x80000000;

Bits operator+(Bits a, Bits b) { return gate(Gate::add, a, b); }
Bits operator-(Bits a, Bits b) { return gate(Gate::subtract, a, b); }
Bits operator&(Bits a, Bits b) { return gate(Gate::bit_and, a, b); }
Bits operator|(Bits a, Bits b) { return gate(Gate::bit_or, a, b); }
Bits operator^(Bits a, Bits b) { return gate(Gate::bit_xor, a, b); }
Bits operator<<(Bits a, Word by) { return gate(Gate::shift_left, a, a.word(by)); }
Bits shifted_down(Bits a, Word by) { return gate(Gate::shift_right_s, a, a.word(by)); }
Bits unless(Bits mask, Bits a) { return gate(Gate::and_not, mask, a); }
Bits either(Bits mask, Bits yes, Bits no) { return gate(Gate::select_lanes, yes, no, mask); }
Bits less_u(Bits a, Bits b) { return gate(Gate::greater_s, b ^ b.word(sign_bit), a ^ a.word(sign_bit)); }
Bits pack_halves(Bits a, Bits b) { return (a & a.word(0xffff)) | b << 16; }
Pair interleaved(Bits a, Bits b) { return {gate(Gate::even_lanes, a, b), gate(Gate::odd_lanes, a, b)}; }

Pair add_64(Pair a, Pair b) {
    const Bits low = a[0] + b[0];
    return {low, a[1] + b[1] - less_u(low, a[0])};
}

Pair wide_multiply_add(Gate multiply_even, std::span<const Bits> in) {
    const auto odd = [](Bits a) { return gate(Gate::odd_lanes, a, a); };
    return add_64(interleaved(gate(multiply_even, in[0], in[1]), gate(multiply_even, odd(in[0]), odd(in[1]))),
                  {in[2], in[3]});
}

// The processor's codes.
enum Comparison : Word { equal = 0, less = 1, less_equal = 2, unordered = 3, differ = 12 };
enum Rounding : Word { nearest = 8, down, up, toward_zero };

Bits compare(Comparison how, Bits a, Bits b, Gate kind = Gate::compare_f32) {
    return {a.circuit, a.circuit->add(kind, {a.wire, b.wire}, how)};
}
Bits rounded(Bits a, Rounding how = nearest) { return {a.circuit, a.circuit->add(Gate::round_f32, {a.wire}, how)}; }
Bits sum(Bits a, Bits b) { return gate(Gate::add_f32, a, b); }
Bits difference(Bits a, Bits b) { return gate(Gate::subtract_f32, a, b); }
Bits product(Bits a, Bits b) { return gate(Gate::multiply_f32, a, b); }
Bits fused(Bits a, Bits b, Bits c) { return gate(Gate::fma_f32, a, b, c); }
Bits magnitude(Bits a) { return a & a.word(~sign_bit); }
Bits sign_of(Bits a) { return a & a.word(sign_bit); }
Bits is_nan(Bits a) { return compare(unordered, a, a); }
Bits canonical(Bits a) { return either(is_nan(a), a.word(0x7fffffff), a); }
Bits flush(Bits a) { return either(gate(Gate::equal, a & a.word(0x7f800000), a.word(0)), sign_of(a), a); }

Bits flush_if_tiny(Bits result, Bits doubled) {
    return either(compare(less, magnitude(doubled), result.real(0x1p-125F)), sign_of(result), result);
}

Bits extreme(Bits a, Bits b, Bits a_wins, Bits tie) {
    return canonical(either(compare(equal, a, b), tie, either(a_wins | is_nan(b), a, b)));
}

/// The processor gives the lowest integer for whatever does not fit.
Bits to_signed(Gate convert, Bits a) {
    return unless(is_nan(a), gate(convert, a) ^ compare(less_equal, a.real(0x1p31F), a));
}

Bits to_unsigned(Bits a) {
    const Bits low = gate(Gate::f32_to_s32, a);
    const Bits high = gate(Gate::f32_to_s32, difference(a, a.real(0x1p31F)));
    return (low | (high & shifted_down(low, 31)) | compare(less_equal, a.real(0x1p32F), a)) &
           compare(less, a.word(0), a);
}

Bits polynomial(Bits x, std::span<const float> factors) {
    return factors.size() == 1 ? x.real(factors[0]) : fused(polynomial(x, factors.subspan(1)), x, x.real(factors[0]));
}

Bits turns(Bits radians) {
    const Bits scale = radians.real(series::turns_a_radian[0]);
    const Bits whole = rounded(product(radians, scale)) ^ radians.word(sign_bit);
    const Bits part = fused(radians, radians.real(series::turns_a_radian[1]), fused(radians, scale, whole));
    return difference(part, rounded(part));
}

Bits sine_within_quarter(Bits t) { return product(t, polynomial(product(t, t), series::sine)); }

Bits sine(Bits a) {
    const Bits t = turns(a);
    return sine_within_quarter(gate(Gate::min_f32, magnitude(t), difference(t.real(0.5F), magnitude(t))) | sign_of(t));
}

Bits cosine(Bits a) {
    const Bits t = turns(a);
    return either(compare(equal, t, t.word(0)), t.real(1),
                  sine_within_quarter(difference(t.real(0.25F), magnitude(t))));
}

Bits power_of_two(Bits a) {
    const Bits x = gate(Gate::min_f32, gate(Gate::max_f32, a, a.real(-160)), a.real(130));
    const Bits whole = rounded(x);
    const Bits exponent = gate(Gate::f32_to_s32, whole);
    const Bits half = shifted_down(exponent, 1);
    const Bits part = product(polynomial(difference(x, whole), series::power_of_two), (half + a.word(127)) << 23);
    return either(is_nan(a), a, product(part, (exponent - half + a.word(127)) << 23));
}

/// Applies the gate to the even and to the odd lanes of operands that have two words each.
Pair on_doubles(Gate kind, std::span<const Bits> in, std::size_t operands, Word detail = 0) {
    Circuit& circuit = *in[0].circuit;
    std::array<std::vector<Circuit::Wire>, 2> halves;
    for (std::size_t index = 0; index < operands; ++index) {
        const Pair both = interleaved(in[2 * index], in[2 * index + 1]);
        halves[0].push_back(both[0].wire);
        halves[1].push_back(both[1].wire);
    }
    return interleaved({&circuit, circuit.add(kind, halves[0], detail)},
                       {&circuit, circuit.add(kind, halves[1], detail)});
}

std::optional<Pair> two_words_of(VectorOp operation, std::span<const Bits> in) {
    switch (operation) {
    case VectorOp::wide_multiply_add_s: return wide_multiply_add(Gate::multiply_even_s, in);
    case VectorOp::wide_multiply_add_u: return wide_multiply_add(Gate::multiply_even_u, in);
    case VectorOp::add_64: return add_64({in[0], in[1]}, {in[2], in[3]});
    case VectorOp::subtract_64: return Pair{in[0] - in[2], in[1] - in[3] + less_u(in[0], in[2])};
    case VectorOp::add_f64: return on_doubles(Gate::add_f64, in, 2);
    case VectorOp::subtract_f64: return on_doubles(Gate::subtract_f64, in, 2);
    case VectorOp::multiply_f64: return on_doubles(Gate::multiply_f64, in, 2);
    case VectorOp::divide_f64: return on_doubles(Gate::divide_f64, in, 2);
    case VectorOp::fma_f64: return on_doubles(Gate::fma_f64, in, 3);
    default: return std::nullopt;
    }
}

std::optional<Bits> one_word_of(VectorOp operation, std::span<const Bits> in) {
    using enum VectorOp;
    const Bits a = in[0];
    const Bits b = in[1];
    const Bits c = in[2];
    constexpr std::array comparisons{Comparison::equal, differ, less, less_equal, unordered};
    if (operation >= equal_f32 && operation <= unordered_f32)
        return compare(comparisons.at(static_cast<std::size_t>(counterpart(operation, equal_f32, none))), a, b) ^ c;
    if (operation >= equal_f64 && operation <= unordered_f64) {
        const Comparison how = comparisons.at(static_cast<std::size_t>(counterpart(operation, equal_f64, none)));
        return on_doubles(Gate::compare_f64, in, 2, how)[0] ^ in[4];
    }
    if (operation >= add_f32 && operation <= fma_f32)
        return canonical(*one_word_of(counterpart(operation, add_f32, add_raw), in));

    switch (operation) {
    case move: return a;
    case add: return a + b;
    case subtract: return a - b;
    case multiply: return gate(Gate::multiply, a, b);
    case multiply_add: return gate(Gate::multiply, a, b) + c;
    case min_s: return gate(Gate::min_s, a, b);
    case min_u: return gate(Gate::min_u, a, b);
    case max_s: return gate(Gate::max_s, a, b);
    case max_u: return gate(Gate::max_u, a, b);
    case abs_s: return gate(Gate::abs_s, a);
    case bit_and: return a & b;
    case bit_or: return a | b;
    case bit_xor: return a ^ b;
    case shift_left: return gate(Gate::shift_left, a, b);
    case shift_right_s: return gate(Gate::shift_right_s, a, b);
    case shift_right_u: return gate(Gate::shift_right_u, a, b);
    case funnel_right: return gate(Gate::shift_right_u, a, c) | gate(Gate::shift_left, b, a.word(32) - c);
    case sign_extend: return ((a & (b + b - a.word(1))) ^ b) - b;
    case select: return gate(Gate::select_bits, a, b, c);
    case pack_halves: return gates::pack_halves(a, b);
    case pack_bytes:
        return gate(Gate::select_bits, gates::pack_halves(a, c), gates::pack_halves(b, in[3]) << 8, a.word(0x00ff00ff));
    case VectorOp::equal: return gate(Gate::equal, a, b) ^ c;
    case less_s: return gate(Gate::greater_s, b, a) ^ c;
    case less_u: return gates::less_u(a, b) ^ c;
    case add_raw: return sum(a, b);
    case subtract_raw: return difference(a, b);
    case multiply_raw: return product(a, b);
    case fma_raw: return fused(a, b, c);
    case add_ftz: return gates::flush(canonical(sum(a, b)));
    case subtract_ftz: return gates::flush(canonical(difference(a, b)));
    case multiply_ftz: return flush_if_tiny(canonical(product(a, b)), product(sum(a, a), b));
    case fma_ftz: return flush_if_tiny(canonical(fused(a, b, c)), fused(sum(a, a), b, sum(c, c)));
    case flush: return gates::flush(a);
    case saturate: return compare(less, a.word(0), a) & gate(Gate::min_f32, a, a.real(1));
    case divide_f32: return canonical(gate(Gate::divide_f32, a, b));
    case sqrt_f32: return canonical(gate(Gate::sqrt_f32, a));
    case rsqrt_f32: return canonical(gate(Gate::divide_f32, a.real(1), gate(Gate::sqrt_f32, a)));
    case min_f32: return extreme(a, b, compare(less, a, b), a | b);
    case max_f32: return extreme(a, b, compare(less, b, a), a & b);
    case abs_f32: return canonical(magnitude(a));
    case negate_f32: return canonical(a ^ a.word(sign_bit));
    case sin_approx: return canonical(sine(a));
    case cos_approx: return canonical(cosine(a));
    case exp2_approx: return canonical(power_of_two(a));
    case round_f32: return canonical(rounded(a));
    case trunc_f32: return canonical(rounded(a, toward_zero));
    case floor_f32: return canonical(rounded(a, down));
    case ceil_f32: return canonical(rounded(a, up));
    case s32_to_f32: return gate(Gate::s32_to_f32, a);
    case u32_to_f32:
        return fused(gate(Gate::s32_to_f32, gate(Gate::shift_right_u, a, a.word(16))), a.real(65536),
                     gate(Gate::s32_to_f32, a & a.word(0xffff)));
    case f32_to_s32: return to_signed(Gate::f32_to_s32, a);
    case f32_to_nearest_s32: return to_signed(Gate::f32_to_nearest_s32, a);
    case f32_to_u32: return to_unsigned(a);
    default: return std::nullopt;
    }
}

}  // namespace gates

Circuit::Wire Circuit::intern(const Node& node) {
    const auto [place, fresh] = known_.try_emplace(node, static_cast<Wire>(nodes_.size()));
    if (fresh) nodes_.push_back(node);
    return place->second;
}

Circuit::Wire Circuit::add(Gate gate, std::vector<Wire> sources, Word detail) {
    if ((gate == Gate::bit_xor || gate == Gate::add) && is_constant(sources[1], 0)) return sources[0];
    // Interleaving undoes itself, so a chain of doubles is split into words only at its end.
    if (gate == Gate::even_lanes || gate == Gate::odd_lanes) {
        const Node& low = nodes_[sources[0]];
        const Node& high = nodes_[sources[1]];
        if (low.gate == Gate::even_lanes && high.gate == Gate::odd_lanes && low.sources == high.sources)
            return low.sources[gate == Gate::even_lanes ? 0 : 1];
    }
    const bool uniform = std::ranges::all_of(sources, [this](Wire source) { return nodes_[source].uniform; });
    return intern({gate, detail, std::move(sources), uniform});
}

std::vector<Circuit::Wire> Circuit::apply(VectorOp operation, std::span<const Wire> inputs) {
    std::array<gates::Bits, std::tuple_size_v<decltype(Op::in)>> in;
    for (std::size_t index = 0; index < in.size(); ++index)
        in.at(index) = {this, index < inputs.size() ? inputs[index] : constant(0)};
    if (const auto both = gates::two_words_of(operation, in)) return {(*both)[0].wire, (*both)[1].wire};
    if (const auto one = gates::one_word_of(operation, in)) return {one->wire};
    return {};
}

}  // namespace wf::sim
