// What each VectorOp computes for one vector of lanes. Highway includes this once for each instruction set, so it has
// no include guard.

#include <hwy/highway.h>

#include <cmath>
#include <cstdint>
#include <limits>

HWY_BEFORE_NAMESPACE();
namespace wf::sim::HWY_NAMESPACE::lanewise {
namespace hn = hwy::HWY_NAMESPACE;

constexpr hn::ScalableTag<std::uint32_t> du;
constexpr hn::ScalableTag<std::int32_t> di;
constexpr hn::ScalableTag<float> df;
constexpr hn::ScalableTag<double> dd;

using V = hn::Vec<decltype(du)>;
using Ints = hn::Vec<decltype(di)>;
using Floats = hn::Vec<decltype(df)>;
using Doubles = hn::Vec<decltype(dd)>;

/// A 64-bit value in each lane.
struct Pair {
    V low;
    V high;
};

HWY_INLINE V words(std::uint32_t value) { return Set(du, value); }
HWY_INLINE Floats floats(float value) { return Set(df, value); }
HWY_INLINE Ints as_int(V v) { return BitCast(di, v); }
HWY_INLINE Floats as_float(V v) { return BitCast(df, v); }

template <typename Vector>
HWY_INLINE V bits(Vector v) {
    return BitCast(du, v);
}

// Two vectors of 64-bit lanes hold the even and the odd lanes of a Pair.
template <typename Tag>
HWY_INLINE auto even(Tag tag, V low, V high) {
    return BitCast(tag, InterleaveEven(du, low, high));
}

template <typename Tag>
HWY_INLINE auto odd(Tag tag, V low, V high) {
    return BitCast(tag, InterleaveOdd(du, low, high));
}

template <typename Vector>
HWY_INLINE Pair pair_of(Vector evens, Vector odds) {
    return {InterleaveEven(du, bits(evens), bits(odds)), InterleaveOdd(du, bits(evens), bits(odds))};
}

// Integers.

HWY_INLINE V move(V a) { return a; }
HWY_INLINE V add(V a, V b) { return a + b; }
HWY_INLINE V subtract(V a, V b) { return a - b; }
HWY_INLINE V multiply(V a, V b) { return a * b; }
HWY_INLINE V multiply_add(V a, V b, V c) { return a * b + c; }
HWY_INLINE V min_s(V a, V b) { return bits(Min(as_int(a), as_int(b))); }
HWY_INLINE V min_u(V a, V b) { return Min(a, b); }
HWY_INLINE V max_s(V a, V b) { return bits(Max(as_int(a), as_int(b))); }
HWY_INLINE V max_u(V a, V b) { return Max(a, b); }
HWY_INLINE V abs_s(V a) { return bits(Abs(as_int(a))); }

HWY_INLINE Pair add_64(V a, V a_high, V b, V b_high) {
    const V low = a + b;
    return {low, a_high + b_high - VecFromMask(du, low < a)};
}

HWY_INLINE Pair subtract_64(V a, V a_high, V b, V b_high) { return {a - b, a_high - b_high + VecFromMask(du, a < b)}; }

template <typename Vector>
HWY_INLINE Pair wide_multiply_add(Vector a, Vector b, V c, V c_high) {
    const Pair product = pair_of(MulEven(a, b), MulOdd(a, b));
    return add_64(product.low, product.high, c, c_high);
}

HWY_INLINE Pair wide_multiply_add_u(V a, V b, V c, V c_high) { return wide_multiply_add(a, b, c, c_high); }
HWY_INLINE Pair wide_multiply_add_s(V a, V b, V c, V c_high) {
    return wide_multiply_add(as_int(a), as_int(b), c, c_high);
}

/// A double divides 32-bit integers exactly. The low word of 2^52 + n is n, which converts both ways.
HWY_INLINE V quotient(V a, V b) {
    const V exponent = words(0x43300000);
    const Doubles bias = Set(dd, 0x1p52);
    return pair_of(Floor((even(dd, a, exponent) - bias) / (even(dd, b, exponent) - bias)) + bias,
                   Floor((odd(dd, a, exponent) - bias) / (odd(dd, b, exponent) - bias)) + bias)
        .low;
}

/// The hardware's routines give all ones for a zero divisor.
HWY_INLINE V unless_by_zero(V result, V divisor) { return result | VecFromMask(du, divisor == Zero(du)); }

HWY_INLINE V divide_u(V a, V b) { return unless_by_zero(quotient(a, b), b); }
HWY_INLINE V divide_s(V a, V b) {
    const V sign = bits(BroadcastSignBit(as_int(a ^ b)));
    return unless_by_zero((quotient(abs_s(a), abs_s(b)) ^ sign) - sign, b);
}
HWY_INLINE V remainder_u(V a, V b) { return unless_by_zero(a - divide_u(a, b) * b, b); }
HWY_INLINE V remainder_s(V a, V b) { return unless_by_zero(a - divide_s(a, b) * b, b); }

// Bits.

HWY_INLINE V bit_and(V a, V b) { return a & b; }
HWY_INLINE V bit_or(V a, V b) { return a | b; }
HWY_INLINE V bit_xor(V a, V b) { return a ^ b; }
HWY_INLINE V select(V yes, V no, V choice) { return BitwiseIfThenElse(choice, yes, no); }

/// WebAssembly has no shift by a count for each lane, and goes through them one by one. The counts are mostly alike.
HWY_INLINE bool shifts_as_one(V by) {
    return HWY_TARGET == HWY_WASM && AllTrue(du, by == hn::Broadcast<0>(by)) && GetLane(by) < 32;
}

HWY_INLINE V shift_left(V a, V by) {
    if (shifts_as_one(by)) return ShiftLeftSame(a, static_cast<int>(GetLane(by)));
    const V limited = Min(by, words(31));
    return IfThenElseZero(limited == by, a << limited);
}

HWY_INLINE V shift_right_u(V a, V by) {
    if (shifts_as_one(by)) return ShiftRightSame(a, static_cast<int>(GetLane(by)));
    const V limited = Min(by, words(31));
    return IfThenElseZero(limited == by, a >> limited);
}

HWY_INLINE V shift_right_s(V a, V by) {
    if (shifts_as_one(by)) return bits(ShiftRightSame(as_int(a), static_cast<int>(GetLane(by))));
    return bits(as_int(a) >> as_int(Min(by, words(31))));
}
/// `by` is 0 to 32.
HWY_INLINE V funnel_right(V low, V high, V by) { return shift_right_u(low, by) | shift_left(high, words(32) - by); }
HWY_INLINE V sign_extend(V a, V sign_bit) { return ((a & (sign_bit + sign_bit - words(1))) ^ sign_bit) - sign_bit; }
HWY_INLINE V count_ones(V a) { return PopulationCount(a); }
HWY_INLINE V pack_halves(V a, V b) { return (a & words(0xffff)) | hn::ShiftLeft<16>(b); }
HWY_INLINE V pack_bytes(V a, V b, V c, V d) {
    return select(pack_halves(a, c), hn::ShiftLeft<8>(pack_halves(b, d)), words(0x00ff00ff));
}

// Comparisons, which a last operand of all ones inverts.

HWY_INLINE V equal(V a, V b, V invert) { return VecFromMask(du, a == b) ^ invert; }
HWY_INLINE V less_s(V a, V b, V invert) { return bits(VecFromMask(di, as_int(a) < as_int(b))) ^ invert; }
HWY_INLINE V less_u(V a, V b, V invert) { return VecFromMask(du, a < b) ^ invert; }

enum class Relation { equal, differ, less, less_equal, unordered };

template <Relation relation, typename Vector>
HWY_INLINE V holds(Vector a, Vector b) {
    const hn::DFromV<Vector> tag;
    if constexpr (relation == Relation::equal) return bits(VecFromMask(tag, a == b));
    if constexpr (relation == Relation::differ) return bits(VecFromMask(tag, Or(a < b, b < a)));
    if constexpr (relation == Relation::less) return bits(VecFromMask(tag, a < b));
    if constexpr (relation == Relation::less_equal) return bits(VecFromMask(tag, a <= b));
    return bits(VecFromMask(tag, IsEitherNaN(a, b)));
}

template <Relation relation>
HWY_INLINE V compare_f32(V a, V b, V invert) {
    return holds<relation>(as_float(a), as_float(b)) ^ invert;
}

template <Relation relation>
HWY_INLINE V compare_f64(V a, V a_high, V b, V b_high, V invert) {
    return OddEven(holds<relation>(odd(dd, a, a_high), odd(dd, b, b_high)),
                   holds<relation>(even(dd, a, a_high), even(dd, b, b_high))) ^
           invert;
}

// Floats.

/// The GPU has one NaN for every single-precision result.
HWY_INLINE V canonical(Floats v) { return bits(IfThenElse(IsNaN(v), as_float(words(0x7fffffff)), v)); }

template <typename Vector>
HWY_INLINE Vector fused(Vector a, Vector b, Vector c) {
#if HWY_NATIVE_FMA
    return MulAdd(a, b, c);
#else
    const hn::DFromV<Vector> tag;
    hn::TFromV<Vector> lanes[3][MaxLanes(tag)];
    StoreU(a, tag, lanes[0]);
    StoreU(b, tag, lanes[1]);
    StoreU(c, tag, lanes[2]);
    for (std::size_t i = 0; i < MaxLanes(tag); ++i) lanes[0][i] = std::fma(lanes[0][i], lanes[1][i], lanes[2][i]);
    return LoadU(tag, lanes[0]);
#endif
}

#if !HWY_NATIVE_FMA
HWY_NOINLINE inline Floats fused_slowly(Floats a, Floats b, Floats c) { return fused(a, b, c); }

/// A double holds the product exactly. Rounding the sum twice matters only where the first rounding ends halfway
/// between two floats, or among the subnormals.
HWY_INLINE Floats fused_singles(Floats a, Floats b, Floats c) {
    constexpr hn::Half<decltype(df)> half;
    const Doubles low = PromoteLowerTo(dd, a) * PromoteLowerTo(dd, b) + PromoteLowerTo(dd, c);
    const Doubles high = PromoteUpperTo(dd, a) * PromoteUpperTo(dd, b) + PromoteUpperTo(dd, c);
    const V dropped = hn::ShiftLeft<3>(ConcatEven(du, bits(high), bits(low)));
    const V size = hn::ShiftLeft<1>(ConcatOdd(du, bits(high), bits(low)));
    constexpr std::uint32_t smallest_normal = (1023 - 126) << 21;
    if (HWY_UNLIKELY(!AllFalse(du, Or(dropped == words(1U << 31), size - words(1) < words(smallest_normal - 1)))))
        return fused_slowly(a, b, c);
    return Combine(df, DemoteTo(half, high), DemoteTo(half, low));
}
#else
HWY_INLINE Floats fused_singles(Floats a, Floats b, Floats c) { return fused(a, b, c); }
#endif

HWY_INLINE V flush(V a) { return IfThenElse((a & words(0x7f800000)) == Zero(du), a & words(0x80000000), a); }
// These four leave whichever NaN the processor makes, for results whose bits nothing looks at.
HWY_INLINE V add_raw(V a, V b) { return bits(as_float(a) + as_float(b)); }
HWY_INLINE V subtract_raw(V a, V b) { return bits(as_float(a) - as_float(b)); }
HWY_INLINE V multiply_raw(V a, V b) { return bits(as_float(a) * as_float(b)); }
HWY_INLINE V fma_raw(V a, V b, V c) { return bits(fused_singles(as_float(a), as_float(b), as_float(c))); }
HWY_INLINE V add_f32(V a, V b) { return canonical(as_float(add_raw(a, b))); }
HWY_INLINE V subtract_f32(V a, V b) { return canonical(as_float(subtract_raw(a, b))); }
HWY_INLINE V multiply_f32(V a, V b) { return canonical(as_float(multiply_raw(a, b))); }
HWY_INLINE V fma_f32(V a, V b, V c) { return canonical(as_float(fma_raw(a, b, c))); }

/// A result just below the smallest normal float is flushed, though as a subnormal it would round up to it. Twice the
/// result has the extra bit that tells.
HWY_INLINE V flush_if_tiny(V result, V doubled) {
    return IfThenElse(RebindMask(du, Abs(as_float(doubled)) < floats(0x1p-125F)), result & words(0x80000000), result);
}

// These four flush their result only.
HWY_INLINE V add_ftz(V a, V b) { return flush(add_f32(a, b)); }
HWY_INLINE V subtract_ftz(V a, V b) { return flush(subtract_f32(a, b)); }
HWY_INLINE V multiply_ftz(V a, V b) { return flush_if_tiny(multiply_f32(a, b), multiply_raw(add_raw(a, a), b)); }
HWY_INLINE V fma_ftz(V a, V b, V c) {
    return flush_if_tiny(fma_f32(a, b, c), fma_raw(add_raw(a, a), b, add_raw(c, c)));
}

/// Rounds down with no rounding mode. Every `expf` has one.
HWY_INLINE V fma_down(V a, V b, V c) {
    constexpr hn::Rebind<float, decltype(dd)> narrow;
    // Gives the nearest floats, and in `too_high` a mask of those that lie above the exact result.
    const auto nearest = [&](Doubles product, Doubles addend, V& too_high) {
        // Negated twice, so that numbers which cancel give -0.
        const Doubles sum = Neg(Neg(product) - addend);
        const Doubles part = sum - product;
        const Doubles lost = (product - (sum - part)) + (addend - part);
        const auto rounded = DemoteTo(narrow, sum);
        const Doubles back = PromoteTo(dd, rounded);
        too_high = bits(VecFromMask(dd, Or(back > sum, And(back == sum, lost < Zero(dd)))));
        return rounded;
    };
    const Floats x = as_float(a);
    const Floats y = as_float(b);
    const Floats z = as_float(c);
    V low_mask;
    V high_mask;
    const auto low = nearest(PromoteLowerTo(dd, x) * PromoteLowerTo(dd, y), PromoteLowerTo(dd, z), low_mask);
    const auto high = nearest(PromoteUpperTo(dd, x) * PromoteUpperTo(dd, y), PromoteUpperTo(dd, z), high_mask);
    const V result = bits(Combine(df, high, low));
    const V downwards = bits(BroadcastSignBit(as_int(result))) | words(1);
    return canonical(as_float(result - (downwards & ConcatEven(du, high_mask, low_mask))));
}

HWY_INLINE V divide_f32(V a, V b) { return canonical(as_float(a) / as_float(b)); }
/// The hardware multiplies by a reciprocal, which is zero for the largest divisors.
HWY_INLINE V divide_approx(V a, V b) {
    const Floats infinite = CopySignToAbs(Inf(df), as_float(b));
    return canonical(as_float(a) / IfThenElse(Abs(as_float(b)) > floats(0x1p126F), infinite, as_float(b)));
}
HWY_INLINE V sqrt_f32(V a) { return canonical(Sqrt(as_float(a))); }
HWY_INLINE V rsqrt_f32(V a) { return canonical(floats(1) / Sqrt(as_float(a))); }
HWY_INLINE V abs_f32(V a) { return canonical(Abs(as_float(a))); }
HWY_INLINE V negate_f32(V a) { return canonical(Neg(as_float(a))); }
// Without an instruction for rounding, Highway loses the sign of a zero.
HWY_INLINE V round_f32(V a) { return canonical(CopySign(Round(as_float(a)), as_float(a))); }
HWY_INLINE V trunc_f32(V a) { return canonical(CopySign(Trunc(as_float(a)), as_float(a))); }
HWY_INLINE V floor_f32(V a) { return canonical(CopySign(Floor(as_float(a)), as_float(a))); }
HWY_INLINE V ceil_f32(V a) { return canonical(CopySign(Ceil(as_float(a)), as_float(a))); }
HWY_INLINE V saturate(V a) { return bits(IfThenElseZero(as_float(a) > Zero(df), Min(as_float(a), floats(1)))); }

/// A NaN loses to any number. `tie` is the result for equal operands, which may be zeros of either sign.
HWY_INLINE V extreme(Floats a, Floats b, hn::Mask<decltype(df)> a_wins, V tie) {
    return canonical(IfThenElse(a == b, as_float(tie), IfThenElse(Or(a_wins, IsNaN(b)), a, b)));
}
HWY_INLINE V min_f32(V a, V b) { return extreme(as_float(a), as_float(b), as_float(a) < as_float(b), a | b); }
HWY_INLINE V max_f32(V a, V b) { return extreme(as_float(a), as_float(b), as_float(a) > as_float(b), a & b); }

// The approximate instructions. The hardware's tables are not public, so these keep within PTX's bounds instead,
// by Taylor series on a short interval.

template <std::size_t Count>
HWY_INLINE Floats polynomial(Floats x, const std::array<float, Count>& factors) {
    Floats sum = floats(factors.back());
    HWY_UNROLL(8)
    for (std::size_t power = Count - 1; power > 0; --power) sum = MulAdd(sum, x, floats(factors[power - 1]));
    return sum;
}

/// The angle as a part of a turn, from -1/2 to 1/2.
HWY_INLINE Floats turns(V radians) {
    const Floats whole = as_float(radians) * floats(series::turns_a_radian[0]);
    const Floats part = MulAdd(as_float(radians), floats(series::turns_a_radian[1]),
                               fused_singles(as_float(radians), floats(series::turns_a_radian[0]), Neg(Round(whole))));
    return part - Round(part);
}

HWY_INLINE Floats sine_within_quarter(Floats t) { return t * polynomial(t * t, series::sine); }

HWY_INLINE V sin_approx(V a) {
    const Floats t = turns(a);
    return canonical(sine_within_quarter(CopySignToAbs(Min(Abs(t), floats(0.5F) - Abs(t)), t)));
}

HWY_INLINE V cos_approx(V a) {
    const Floats t = turns(a);
    return canonical(IfThenElse(t == Zero(df), floats(1), sine_within_quarter(floats(0.25F) - Abs(t))));
}

HWY_INLINE V exp2_approx(V a) {
    const Floats x = Clamp(as_float(a), floats(-160), floats(130));
    const Floats whole = Round(x);
    const Floats power = polynomial(x - whole, series::power_of_two);
    // Two factors, because one cannot reach the subnormal results.
    const Ints exponent = ConvertInRangeTo(di, whole);
    const Ints half = hn::ShiftRight<1>(exponent);
    const Floats first = BitCast(df, hn::ShiftLeft<23>(half + Set(di, 127)));
    const Floats second = BitCast(df, hn::ShiftLeft<23>(exponent - half + Set(di, 127)));
    return canonical(IfThenElse(IsNaN(as_float(a)), as_float(a), power * first * second));
}

HWY_INLINE V log2_approx(V a) {
    const Floats x = as_float(a);
    const auto tiny = x < floats(std::numeric_limits<float>::min());
    const V scaled = bits(IfThenElse(tiny, x * floats(0x1p24F), x));
    const Ints exponent = hn::ShiftRight<23>(as_int(scaled - bits(floats(0.70710678F))));
    const Floats mantissa = as_float(scaled - bits(hn::ShiftLeft<23>(exponent)));
    const Floats s = (mantissa - floats(1)) / (mantissa + floats(1));
    const Floats ratio = polynomial(s * s, series::logarithm);
    const Floats result = MulAdd(s, ratio, ConvertTo(df, exponent) - IfThenElseZero(tiny, floats(24)));
    const Floats special = IfThenElse(x == Zero(df), Neg(Inf(df)), IfThenElse(x < Zero(df), NaN(df), x));
    return canonical(IfThenElse(And(x > Zero(df), x < Inf(df)), result, special));
}

// Doubles.

HWY_INLINE Pair add_f64(V a, V a_high, V b, V b_high) {
    return pair_of(even(dd, a, a_high) + even(dd, b, b_high), odd(dd, a, a_high) + odd(dd, b, b_high));
}
HWY_INLINE Pair subtract_f64(V a, V a_high, V b, V b_high) {
    return pair_of(even(dd, a, a_high) - even(dd, b, b_high), odd(dd, a, a_high) - odd(dd, b, b_high));
}
HWY_INLINE Pair multiply_f64(V a, V a_high, V b, V b_high) {
    return pair_of(even(dd, a, a_high) * even(dd, b, b_high), odd(dd, a, a_high) * odd(dd, b, b_high));
}
HWY_INLINE Pair divide_f64(V a, V a_high, V b, V b_high) {
    return pair_of(even(dd, a, a_high) / even(dd, b, b_high), odd(dd, a, a_high) / odd(dd, b, b_high));
}
HWY_INLINE Pair fma_f64(V a, V a_high, V b, V b_high, V c, V c_high) {
    return pair_of(fused(even(dd, a, a_high), even(dd, b, b_high), even(dd, c, c_high)),
                   fused(odd(dd, a, a_high), odd(dd, b, b_high), odd(dd, c, c_high)));
}

template <Doubles (*function)(Doubles)>
HWY_INLINE Pair unary_f64(V a, V a_high) {
    return pair_of(function(even(dd, a, a_high)), function(odd(dd, a, a_high)));
}

HWY_INLINE Doubles double_bits(std::uint64_t value) {
    return BitCast(dd, Set(hn::RebindToUnsigned<decltype(dd)>(), value));
}
/// A NaN passes through arithmetic, made quiet.
HWY_INLINE Doubles unless_nan(Doubles a, Doubles result) {
    return IfThenElse(IsNaN(a), Or(a, double_bits(1ULL << 51)), result);
}
HWY_INLINE Doubles abs_f64(Doubles a) { return unless_nan(a, Abs(a)); }
HWY_INLINE Doubles negate_f64(Doubles a) { return unless_nan(a, Neg(a)); }
HWY_INLINE Doubles round_f64(Doubles a) { return unless_nan(a, CopySign(Round(a), a)); }
HWY_INLINE Doubles trunc_f64(Doubles a) { return unless_nan(a, CopySign(Trunc(a), a)); }
HWY_INLINE Doubles floor_f64(Doubles a) { return unless_nan(a, CopySign(Floor(a), a)); }
HWY_INLINE Doubles ceil_f64(Doubles a) { return unless_nan(a, CopySign(Ceil(a), a)); }
HWY_INLINE Doubles sqrt_f64(Doubles a) { return Sqrt(a); }

/// The hardware's first guess at a reciprocal reads and writes the upper word only, and flushes both.
HWY_INLINE Doubles upper_word(Doubles a) {
    const auto tiny = Abs(a) < Set(dd, std::numeric_limits<double>::min());
    return And(a, IfThenElse(tiny, double_bits(1ULL << 63), double_bits(~0ULL << 32)));
}
HWY_INLINE Doubles rough_inverse(Doubles a) {
    return upper_word(IfThenElse(IsNaN(a), double_bits(~0ULL >> 1), Set(dd, 1) / a));
}
HWY_INLINE Doubles rcp_rough_f64(Doubles a) { return rough_inverse(upper_word(a)); }
HWY_INLINE Doubles rsqrt_rough_f64(Doubles a) { return rough_inverse(Sqrt(upper_word(a))); }

HWY_INLINE Doubles extreme(Doubles a, Doubles b, hn::Mask<decltype(dd)> a_wins, Doubles tie) {
    const Doubles chosen = IfThenElse(a == b, tie, IfThenElse(Or(a_wins, AndNot(IsNaN(a), IsNaN(b))), a, b));
    return unless_nan(chosen, chosen);
}
HWY_INLINE Doubles smaller(Doubles a, Doubles b) { return extreme(a, b, a < b, Or(a, b)); }
HWY_INLINE Doubles larger(Doubles a, Doubles b) { return extreme(a, b, a > b, And(a, b)); }
HWY_INLINE Pair min_f64(V a, V a_high, V b, V b_high) {
    return pair_of(smaller(even(dd, a, a_high), even(dd, b, b_high)), smaller(odd(dd, a, a_high), odd(dd, b, b_high)));
}
HWY_INLINE Pair max_f64(V a, V a_high, V b, V b_high) {
    return pair_of(larger(even(dd, a, a_high), even(dd, b, b_high)), larger(odd(dd, a, a_high), odd(dd, b, b_high)));
}

// Conversions. Those to integers saturate, and turn NaN into 0.

HWY_INLINE V s32_to_f32(V a) { return bits(ConvertTo(df, as_int(a))); }
HWY_INLINE V u32_to_f32(V a) {
    // Both halves convert exactly, so the sum is the only rounding.
    return bits(
        MulAdd(ConvertTo(df, as_int(hn::ShiftRight<16>(a))), floats(65536), ConvertTo(df, as_int(a & words(0xffff)))));
}
HWY_INLINE V f32_to_s32(V a) { return bits(ConvertTo(di, IfThenZeroElse(IsNaN(as_float(a)), as_float(a)))); }
HWY_INLINE V f32_to_nearest_s32(V a) { return bits(NearestInt(IfThenZeroElse(IsNaN(as_float(a)), as_float(a)))); }
HWY_INLINE V f32_to_u32(V a) { return ConvertTo(du, IfThenElseZero(as_float(a) > Zero(df), as_float(a))); }
HWY_INLINE Pair f32_to_f64(V a) { return pair_of(PromoteEvenTo(dd, as_float(a)), PromoteOddTo(dd, as_float(a))); }
HWY_INLINE Pair s32_to_f64(V a) { return pair_of(PromoteEvenTo(dd, as_int(a)), PromoteOddTo(dd, as_int(a))); }

HWY_INLINE Pair u32_to_f64(V a) { return subtract_f64(a, words(0x43300000), Zero(du), words(0x43300000)); }

/// Rounds to the nearest, by adding a number so large that the sum has no bits for a fraction. From a double, NaN
/// gives the top bit alone.
HWY_INLINE V whole_word(Doubles v, double lowest, double highest) {
    const Doubles clamped = IfThenElse(IsNaN(v), Set(dd, 0x1p31), Clamp(v, Set(dd, lowest), Set(dd, highest)));
    return bits(clamped + Set(dd, 0x1.8p52));
}
HWY_INLINE V f64_to_word(V a, V a_high, double lowest, double highest) {
    return InterleaveEven(du, whole_word(even(dd, a, a_high), lowest, highest),
                          whole_word(odd(dd, a, a_high), lowest, highest));
}
HWY_INLINE V f64_to_s32(V a, V a_high) { return f64_to_word(a, a_high, -0x1p31, 0x1p31 - 1); }
HWY_INLINE V f64_to_u32(V a, V a_high) { return f64_to_word(a, a_high, 0, 0x1p32 - 1); }

HWY_INLINE V f64_to_f32(V a, V a_high) {
    constexpr hn::Rebind<float, decltype(dd)> narrow;
    return InterleaveWholeLower(du, ResizeBitCast(du, DemoteTo(narrow, even(dd, a, a_high))),
                                ResizeBitCast(du, DemoteTo(narrow, odd(dd, a, a_high))));
}

}  // namespace wf::sim::HWY_NAMESPACE::lanewise
HWY_AFTER_NAMESPACE();
