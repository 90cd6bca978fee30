#include "sim/generate/operations.hpp"

#include <algorithm>
#include <limits>
#include <optional>

#include "sim/math/series.hpp"

namespace wf::sim::gates {
namespace {

using enum Comparison;

constexpr Word sign_bit = 0x80000000;
constexpr Word gpu_nan = 0x7fffffff;
constexpr float infinity = std::numeric_limits<float>::infinity();

/// The processor's codes.
enum WholeRounding : Word { nearest = 8, down, up, toward_zero };

Pair interleaved(Bits a, Bits b) { return {gate(Gate::even_lanes, a, b), gate(Gate::odd_lanes, a, b)}; }

Bits funnel_right(Bits low, Bits high, Bits by) {
    if (high == shifted_down(low, 31)) return gate(Gate::shift_right_s, low, by);
    return gate(Gate::shift_right_u, low, by) | gate(Gate::shift_left, high, low.word(32) - by);
}

Bits rounded(Bits a, WholeRounding how = nearest) {
    return {a.circuit, a.circuit->add(Gate::round_f32, {a.wire}, how)};
}
Bits sum(Bits a, Bits b) { return gate(Gate::add_f32, a, b); }
Bits difference(Bits a, Bits b) { return gate(Gate::subtract_f32, a, b); }
Bits product(Bits a, Bits b) { return gate(Gate::multiply_f32, a, b); }
Bits fused(Bits a, Bits b, Bits c) { return gate(Gate::fma_f32, a, b, c); }
Bits magnitude(Bits a) { return a & a.word(~sign_bit); }
Bits sign_of(Bits a) { return a & a.word(sign_bit); }
Bits is_nan(Bits a) { return compare(unordered, a, a); }
Bits canonical(Bits a) { return either(is_nan(a), a.word(gpu_nan), a); }

Bits flush(Bits a) {
    if (a.circuit->set == InstructionSet::avx512) return gate(Gate::mask_if_tiny, a, a.word(sign_bit));
    return either(equal_words(a & a.word(0x7f800000), a.word(0)), sign_of(a), a);
}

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
    // The processor's minimum and maximum give their second operand if it is a NaN.
    const Bits x = gate(Gate::min_f32, a.real(130), gate(Gate::max_f32, a.real(-160), a));
    const Bits whole = rounded(x);
    const Bits power = polynomial(difference(x, whole), series::power_of_two);
    if (a.circuit->set == InstructionSet::avx512) return gate(Gate::scale_f32, power, whole);
    const Bits exponent = gate(Gate::f32_to_s32, whole);
    const Bits half = shifted_down(exponent, 1);
    return product(product(power, (half + a.word(127)) << 23), (exponent - half + a.word(127)) << 23);
}

Bits logarithm(Bits x) {
    const Bits tiny = compare(less, x, x.real(std::numeric_limits<float>::min()));
    const Bits scaled = either(tiny, product(x, x.real(0x1p24F)), x);
    const Bits exponent = shifted_down(scaled - x.real(0.70710678F), 23);
    const Bits mantissa = scaled - (exponent << 23);
    const Bits s = gate(Gate::divide_f32, difference(mantissa, x.real(1)), sum(mantissa, x.real(1)));
    const Bits result = fused(s, polynomial(product(s, s), series::logarithm),
                              difference(gate(Gate::s32_to_f32, exponent), tiny & x.real(24)));
    const Bits special = either(compare(equal, x, x.word(0)), x.real(-infinity), x | compare(less, x, x.word(0)));
    return either(compare(less, x.word(0), x) & compare(less, x, x.real(infinity)), result, special);
}

Bits rough_quotient(Bits a, Bits b) {
    return gate(Gate::divide_f32, a,
                either(compare(less, b.real(0x1p126F), magnitude(b)), sign_of(b) | b.real(infinity), b));
}

Bits rounding_as(Rounding rounding, Bits arithmetic) {
    const Node node = arithmetic.node();
    return {arithmetic.circuit,
            arithmetic.circuit->add(node.gate, node.sources(), 0, static_cast<std::uint8_t>(rounding))};
}

/// Applies the gate to the even and to the odd lanes of operands that have two words each.
Pair on_doubles(Gate kind, std::span<const Bits> in, std::size_t operands, Word detail = 0) {
    Circuit& circuit = *in[0].circuit;
    std::array<std::vector<Wire>, 2> halves;
    for (std::size_t index = 0; index < operands; ++index) {
        const Pair both = interleaved(in[2 * index], in[2 * index + 1]);
        halves[0].push_back(both[0].wire);
        halves[1].push_back(both[1].wire);
    }
    return interleaved({&circuit, circuit.add(kind, halves[0], detail)},
                       {&circuit, circuit.add(kind, halves[1], detail)});
}

/// By doubles. Half is added to `a` so that no error of the reciprocal can reach a whole number, and is taken off the
/// quotient so that rounding it rounds down. The low word of 2^52 + n is n, which converts both ways.
Bits quotient(Bits a, Bits b) {
    const auto number = [a](double value) {
        const auto words = std::bit_cast<std::array<Word, 2>>(value);
        return Pair{a.word(words[0]), a.word(words[1])};
    };
    const auto apply = [](Gate kind, Pair x, Pair y, Pair z = {}) {
        return on_doubles(kind, std::array{x[0], x[1], y[0], y[1], z[0], z[1]}, kind == Gate::fma_f64 ? 3 : 2);
    };
    const Bits exponent = number(0x1p52)[1];
    const Pair inverse = apply(Gate::divide_f64, number(1), apply(Gate::subtract_f64, {b, exponent}, number(0x1p52)));
    const Pair dividend = apply(Gate::subtract_f64, {a, exponent}, number(0x1p52 - 0.5));
    return apply(Gate::add_f64, apply(Gate::fma_f64, dividend, inverse, number(-0.5)), number(0x1.8p52))[0];
}

Bits signed_quotient(Bits a, Bits b) {
    const Bits sign = shifted_down(a ^ b, 31);
    return (quotient(gate(Gate::abs_s, a), gate(Gate::abs_s, b)) ^ sign) - sign;
}

Bits unless_by_zero(Bits result, Bits divisor) { return result | equal_words(divisor, divisor.word(0)); }

std::optional<Pair> two_words_of(VectorOp operation, std::span<const Bits> in) {
    switch (operation) {
    case VectorOp::subtract_64: return Pair{in[0] - in[2], in[1] - in[3] + less_u(in[0], in[2])};
    case VectorOp::add_f64: return on_doubles(Gate::add_f64, in, 2);
    case VectorOp::subtract_f64: return on_doubles(Gate::subtract_f64, in, 2);
    case VectorOp::multiply_f64: return on_doubles(Gate::multiply_f64, in, 2);
    case VectorOp::divide_f64: return on_doubles(Gate::divide_f64, in, 2);
    case VectorOp::fma_f64: return on_doubles(Gate::fma_f64, in, 3);
    default: return std::nullopt;
    }
}

std::optional<Bits> one_word_of(VectorOp operation, Rounding rounding, std::span<const Bits> in) {
    using enum VectorOp;
    const Bits a = in[0];
    const Bits b = in[1];
    const Bits c = in[2];
    constexpr std::array comparisons{Comparison::equal, differ, less, less_equal, unordered};
    if (operation >= equal_f32 && operation <= unordered_f32)
        return compare(comparisons.at(static_cast<std::size_t>(counterpart(operation, equal_f32, none))), a, b) ^ c;
    if (operation >= equal_f64 && operation <= unordered_f64) {
        const Comparison how = comparisons.at(static_cast<std::size_t>(counterpart(operation, equal_f64, none)));
        return on_doubles(Gate::compare_f64, in, 2, static_cast<Word>(how))[0] ^ in[4];
    }
    if (operation >= add_f32 && operation <= fma_f32)
        return canonical(*one_word_of(counterpart(operation, add_f32, add_raw), rounding, in));

    switch (operation) {
    case move: return a;
    case add: return a + b;
    case subtract: return a - b;
    case multiply: return gate(Gate::multiply, a, b);
    case multiply_add: return gate(Gate::multiply, a, b) + c;
    case divide_s: return unless_by_zero(signed_quotient(a, b), b);
    case divide_u: return unless_by_zero(quotient(a, b), b);
    case remainder_s: return unless_by_zero(a - gate(Gate::multiply, signed_quotient(a, b), b), b);
    case remainder_u: return unless_by_zero(a - gate(Gate::multiply, quotient(a, b), b), b);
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
    case funnel_right: return gates::funnel_right(a, b, c);
    case sign_extend: return ((a & (b + b - a.word(1))) ^ b) - b;
    case select: return gate(Gate::select_bits, a, b, c);
    case pack_halves: return gates::pack_halves(a, b);
    case pack_bytes: return gates::pack_bytes(a, b, c, in[3]);
    case VectorOp::equal: return equal_words(a, b) ^ c;
    case less_s: return compare(less, a, b, Gate::compare_s) ^ c;
    case less_u: return gates::less_u(a, b) ^ c;
    case add_raw: return rounding_as(rounding, sum(a, b));
    case subtract_raw: return rounding_as(rounding, difference(a, b));
    case multiply_raw: return rounding_as(rounding, product(a, b));
    case fma_raw: return rounding_as(rounding, fused(a, b, c));
    case add_ftz: return gates::flush(canonical(sum(a, b)));
    case subtract_ftz: return gates::flush(canonical(difference(a, b)));
    case multiply_ftz: return flush_if_tiny(canonical(product(a, b)), product(sum(a, a), b));
    case fma_ftz: return flush_if_tiny(canonical(fused(a, b, c)), fused(sum(a, a), b, sum(c, c)));
    case flush: return gates::flush(a);
    case saturate: return gate(Gate::min_f32, gate(Gate::max_f32, a, a.word(0)), a.real(1));
    case divide_f32: return canonical(gate(Gate::divide_f32, a, b));
    case divide_approx: return canonical(rough_quotient(a, b));
    case sqrt_f32: return canonical(gate(Gate::sqrt_f32, a));
    case rsqrt_f32: return canonical(gate(Gate::divide_f32, a.real(1), gate(Gate::sqrt_f32, a)));
    case min_f32: return extreme(a, b, compare(less, a, b), a | b);
    case max_f32: return extreme(a, b, compare(less, b, a), a & b);
    case abs_f32: return canonical(magnitude(a));
    case negate_f32: return canonical(a ^ a.word(sign_bit));
    case sin_approx: return canonical(sine(a));
    case cos_approx: return canonical(cosine(a));
    case exp2_approx: return canonical(power_of_two(a));
    case log2_approx: return canonical(logarithm(a));
    case round_f32: return canonical(rounded(a));
    case trunc_f32: return canonical(rounded(a, toward_zero));
    case floor_f32: return canonical(rounded(a, down));
    case ceil_f32: return canonical(rounded(a, up));
    case s32_to_f32: return gate(Gate::s32_to_f32, a);
    case u32_to_f32:
        return fused(gate(Gate::s32_to_f32, a >> 16), a.real(65536), gate(Gate::s32_to_f32, a & a.word(0xffff)));
    case f32_to_s32: return to_signed(Gate::f32_to_s32, a);
    case f32_to_nearest_s32: return to_signed(Gate::f32_to_nearest_s32, a);
    case f32_to_u32: return to_unsigned(a);
    default: return std::nullopt;
    }
}

bool is_sum(VectorOp operation) { return operation >= VectorOp::wide_multiply_add_s && operation <= VectorOp::add_64; }

}  // namespace

bool Operations::has_circuit(const Op& op) {
    static const auto known = [] {
        std::array<bool, static_cast<std::size_t>(VectorOp::count)> table{};
        Circuit circuit(InstructionSet::avx2);
        std::array<Bits, std::tuple_size_v<decltype(Op::in)>> in;
        in.fill({&circuit, circuit.input(0, false)});
        for (std::size_t index = 0; index < table.size(); ++index) {
            const auto operation = static_cast<VectorOp>(index);
            table.at(index) =
                is_sum(operation) || two_words_of(operation, in) || one_word_of(operation, Rounding::nearest, in);
        }
        return table;
    }();
    if (op.inner == nullptr) return known.at(static_cast<std::size_t>(op.vector));
    return op.vector >= VectorOp::add_raw && op.vector <= VectorOp::fma_f32;
}

const std::array<Pair, 2>* Operations::terms_of(Pair sum) const {
    const auto found = sums_.find(sum);
    return found != sums_.end() ? &found->second : nullptr;
}

Pair Operations::remember_sum(Pair a, Pair b) {
    const Pair sum = add_64(a, b);
    // Each term is older than its sum, so looking through sums comes to an end.
    const auto age = [](Pair words) { return std::max(words[0].wire, words[1].wire); };
    if (age(sum) > std::max(age(a), age(b))) sums_.try_emplace(sum, std::array{a, b});
    return sum;
}

Pair Operations::wide_multiply_add(bool is_signed, std::span<const Bits> in) {
    if (const Word factor = in[1].known().value_or(0); std::has_single_bit(factor) && factor != sign_bit)
        return remember_sum(scaled_index(in[0], std::countr_zero(factor), is_signed), {in[2], in[3]});
    const Gate multiply_even = is_signed ? Gate::multiply_even_s : Gate::multiply_even_u;
    const auto odd = [](Bits a) { return gate(Gate::odd_lanes, a, a); };
    return add_64(interleaved(gate(multiply_even, in[0], in[1]), gate(multiply_even, odd(in[0]), odd(in[1]))),
                  {in[2], in[3]});
}

Bits Operations::with_any_nan(Bits value) const {
    const auto found = with_any_nan_.find(value);
    return found != with_any_nan_.end() ? found->second : value;
}

Pair Operations::apply(const Op& op, std::span<const Bits> inputs) {
    std::array<Bits, std::tuple_size_v<decltype(Op::in)>> in;
    in.fill({&circuit_, circuit_.constant(0)});
    std::ranges::transform(inputs, in.begin(),
                           [&](Bits input) { return ignores_nan_bits(op.vector) ? with_any_nan(input) : input; });
    if (op.vector == VectorOp::add_64) return remember_sum({in[0], in[1]}, {in[2], in[3]});
    if (is_sum(op.vector)) return wide_multiply_add(op.vector == VectorOp::wide_multiply_add_s, in);
    if (const auto both = two_words_of(op.vector, in)) return *both;

    const Bits result = one_word_of(op.vector, op.mode.rounding, in).value_or(in[0]);
    const Node node = result.node();
    if (op.vector == VectorOp::flush) {
        with_any_nan_.try_emplace(result, flush(with_any_nan(in[0])));
    } else if (node.gate == Gate::select_lanes && circuit_.known(node.wires[0]) == gpu_nan) {
        if (const Bits plain{&circuit_, node.wires[1]}; result == canonical(plain))
            with_any_nan_.try_emplace(result, plain);
    }
    return {result, result};
}

}  // namespace wf::sim::gates
