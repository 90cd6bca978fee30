#include <array>
#include <bit>

#include "sim/decode/translator.hpp"

namespace wf::sim {
namespace {

using ptx::Type;
using scalar::FloatOp;

Value float_in(Translator& t, std::size_t index) {
    return index < t.instruction().operands.size() ? float_operand(t, index, t.type()) : t.constant_64(0);
}

RowSlot flushed_result(Translator& t, RowSlot result) {
    return t.has("ftz") ? t.vector(VectorOp::flush, {result}) : result;
}

/// Halves, packed halves, and `tanh`.
void float_per_lane(Translator& t, FloatOp operation) {
    Mode mode = t.mode();
    mode.type = unpacked(mode.type);
    mode.variant = static_cast<std::uint8_t>(operation);
    const std::array in{float_in(t, 1), float_in(t, 2), float_in(t, 3)};
    const Value low = t.scalar(scalar::float_arithmetic, mode, {in[0], in[1], in[2]}, t.wide());
    if (mode.type == t.type()) return t.out(low);
    const Value high = t.scalar(scalar::float_arithmetic, mode,
                                {upper_half(t, in[0]), upper_half(t, in[1]), upper_half(t, in[2])}, false);
    t.out(t.vector(VectorOp::pack_halves, {low.low, high.low}));
}

/// For a rounding that the SIMD code lacks.
Value rounded_per_lane(Translator& t, FloatOp operation, Value a, Value b, Value c, bool flushes) {
    const Mode mode{.rounding = t.mode().rounding, .variant = static_cast<std::uint8_t>(operation), .ftz = flushes};
    return t.scalar(t.wide() ? scalar::directed_double : scalar::directed_single, mode, {a, b, c}, t.wide());
}

template <FloatOp operation, VectorOp single, VectorOp flushing, VectorOp twice>
void float_arithmetic_rule(Translator& t) {
    constexpr bool three = operation == FloatOp::fma;
    if (t.instruction().operands.size() != (three ? 4 : 3)) throw Unsupported{};
    if (t.type() != Type::f32 && t.type() != Type::f64) return float_per_lane(t, operation);
    const Rounding rounding = t.mode().rounding;
    const Value a = float_in(t, 1);
    const Value b = float_in(t, 2);
    const Value c = float_in(t, 3);
    if (!t.can_round(rounding)) {
        const bool has_own_op = three && rounding == Rounding::down && !t.wide() && !t.has("ftz");
        const Value exact = has_own_op ? t.narrow(t.vector(VectorOp::fma_down, {a.low, b.low, c.low}))
                                       : rounded_per_lane(t, operation, a, b, c, t.has("ftz"));
        return t.out(t.has("sat") ? t.narrow(t.vector(VectorOp::saturate, {exact.low})) : exact);
    }
    if (t.wide()) {
        return t.out(three ? t.vector_64(twice, {a.low, a.high, b.low, b.high, c.low, c.high}, rounding)
                           : t.vector_64(twice, {a.low, a.high, b.low, b.high}, rounding));
    }
    const VectorOp chosen = t.has("ftz") ? flushing : single;
    const RowSlot result =
        three ? t.vector(chosen, {a.low, b.low, c.low}, rounding) : t.vector(chosen, {a.low, b.low}, rounding);
    t.out(t.has("sat") ? t.vector(VectorOp::saturate, {result}) : result);
}

Value double_unary(Translator& t, VectorOp operation) {
    const Value a = t.in(1);
    return t.vector_64(operation, {a.low, a.high}, t.mode().rounding);
}

template <FloatOp operation, VectorOp single, VectorOp twice>
void float_extreme(Translator& t) {
    if (t.instruction().operands.size() != 3) throw Unsupported{};
    if (t.type() != Type::f32 && !t.wide()) return float_per_lane(t, operation);
    const Value a = float_in(t, 1);
    const Value b = float_in(t, 2);
    t.out(t.wide() ? t.vector_64(twice, {a.low, a.high, b.low, b.high}) : t.narrow(t.vector(single, {a.low, b.low})));
}

template <VectorOp single>
void single_only(Translator& t) {
    if (t.type() != Type::f32) throw Unsupported{};
    // Two to the power of a subnormal is 1, flushed or not.
    const Value operand = single == VectorOp::exp2_approx ? t.in(1) : float_in(t, 1);
    t.out(flushed_result(t, t.vector(single, {operand.low}, t.mode().rounding)));
}

template <FloatOp operation, VectorOp single, VectorOp twice = VectorOp::none>
void float_unary(Translator& t) {
    if (t.type() == Type::f32) return single_only<single>(t);
    if (t.wide() && twice != VectorOp::none) return t.out(double_unary(t, twice));
    float_per_lane(t, operation);
}

Value float_quotient(Translator& t, Value a, Value b, VectorOp single) {
    const Rounding rounding = t.mode().rounding;
    if (!t.can_round(rounding)) {
        const Value quotient = rounded_per_lane(t, FloatOp::divide, a, b, b, false);
        return t.wide() ? quotient : t.narrow(flushed_result(t, quotient.low));
    }
    if (t.wide()) return t.vector_64(VectorOp::divide_f64, {a.low, a.high, b.low, b.high}, rounding);
    return t.narrow(flushed_result(t, t.vector(single, {a.low, b.low}, rounding)));
}

Value float_one(Translator& t) {
    return t.constant_64(t.wide() ? std::bit_cast<std::uint64_t>(1.0) : std::bit_cast<Word>(1.0F));
}

void divide_floats(Translator& t) {
    const Value a = float_in(t, 1);
    t.out(float_quotient(t, a, float_in(t, 2), t.has("approx") ? VectorOp::divide_approx : VectorOp::divide_f32));
}

void reciprocal(Translator& t) {
    if (t.wide() && t.has("approx")) return t.out(double_unary(t, VectorOp::rcp_rough_f64));
    t.out(float_quotient(t, float_one(t), float_in(t, 1), VectorOp::divide_f32));
}

void square_root(Translator& t) {
    if (!t.can_round(t.mode().rounding)) {
        const Value a = float_in(t, 1);
        return t.out(rounded_per_lane(t, FloatOp::root, a, a, a, false));
    }
    if (!t.wide()) return single_only<VectorOp::sqrt_f32>(t);
    t.out(double_unary(t, VectorOp::sqrt_f64));
}

void reciprocal_root(Translator& t) {
    if (!t.wide()) return single_only<VectorOp::rsqrt_f32>(t);
    if (t.has("ftz")) return t.out(double_unary(t, VectorOp::rsqrt_rough_f64));
    t.out(float_quotient(t, float_one(t), double_unary(t, VectorOp::sqrt_f64), VectorOp::none));
}

void copy_sign(Translator& t) {
    const Value sign = t.in(1);
    const Value magnitude = t.in(2);
    const RowSlot top = t.constant(1U << 31);
    if (t.wide()) return t.out({magnitude.low, t.vector(VectorOp::select, {sign.high, magnitude.high, top})});
    t.out(t.vector(VectorOp::select, {sign.low, magnitude.low, top}));
}

void test_property(Translator& t) {
    const auto test = t.choice({"finite", "infinite", "number", "notanumber", "normal", "subnormal"}).value_or(0);
    t.out(
        t.scalar(scalar::test_float, {.type = t.type(), .variant = static_cast<std::uint8_t>(test)}, {t.in(1)}, false));
}

constexpr std::string_view rounded = " rn rz rm rp ftz sat ";
constexpr std::string_view rounded_or_approximate = " rn rz rm rp ftz approx full ";
constexpr std::string_view approximate = " ftz approx ";
constexpr auto fused_rule =
    float_arithmetic_rule<FloatOp::fma, VectorOp::fma_f32, VectorOp::fma_ftz, VectorOp::fma_f64>;

constexpr Rule float_table[] = {
    {"add", rounded, float_arithmetic_rule<FloatOp::add, VectorOp::add_f32, VectorOp::add_ftz, VectorOp::add_f64>},
    {"sub", rounded,
     float_arithmetic_rule<FloatOp::subtract, VectorOp::subtract_f32, VectorOp::subtract_ftz, VectorOp::subtract_f64>},
    {"mul", rounded,
     float_arithmetic_rule<FloatOp::multiply, VectorOp::multiply_f32, VectorOp::multiply_ftz, VectorOp::multiply_f64>},
    {"fma", rounded, fused_rule},
    {"mad", rounded, fused_rule},
    {"div", rounded_or_approximate, divide_floats},
    {"rcp", rounded_or_approximate, reciprocal},
    {"sqrt", rounded_or_approximate, square_root},
    {"rsqrt", approximate, reciprocal_root},
    {"min", " ftz ", float_extreme<FloatOp::min, VectorOp::min_f32, VectorOp::min_f64>},
    {"max", " ftz ", float_extreme<FloatOp::max, VectorOp::max_f32, VectorOp::max_f64>},
    {"abs", " ftz ", float_unary<FloatOp::abs, VectorOp::abs_f32, VectorOp::abs_f64>},
    {"neg", " ftz ", float_unary<FloatOp::negate, VectorOp::negate_f32, VectorOp::negate_f64>},
    {"sin", approximate, single_only<VectorOp::sin_approx>},
    {"cos", approximate, single_only<VectorOp::cos_approx>},
    {"lg2", approximate, single_only<VectorOp::log2_approx>},
    {"ex2", approximate, float_unary<FloatOp::exp2, VectorOp::exp2_approx>},
    {"tanh", approximate, [](Translator& t) { float_per_lane(t, FloatOp::tanh); }},
    {"copysign", "", copy_sign},
    {"testp", " finite infinite number notanumber normal subnormal ", test_property},
};

}  // namespace

Value float_operand(Translator& t, std::size_t index, Type type) {
    const Value value = t.in(index, type);
    return type == Type::f32 && t.has("ftz") ? t.narrow(t.vector(VectorOp::flush, {value.low})) : value;
}

Type unpacked(Type type) {
    if (type == Type::f16x2) return Type::f16;
    return type == Type::bf16x2 ? Type::bf16 : type;
}

Value upper_half(Translator& t, Value pair) {
    return t.narrow(t.vector(VectorOp::shift_right_u, {pair.low, t.constant(16)}));
}

std::span<const Rule> float_rules() { return float_table; }

}  // namespace wf::sim
