#include <algorithm>
#include <bit>
#include <cmath>
#include <limits>

#include "sim/math/directed.hpp"
#include "sim/math/scalar.hpp"

namespace wf::sim {
namespace {

using ptx::Type;

constexpr std::uint64_t quiet_bit_f64 = 1ULL << 51;

/// Half or bfloat16.
struct ShortFloat {
    int fraction_bits;
    int min_exponent;

    explicit ShortFloat(Type type)
        : fraction_bits(type == Type::f16 ? 10 : 7), min_exponent(type == Type::f16 ? -14 : -126) {}

    std::uint64_t infinity() const { return 0x7fffU >> fraction_bits << fraction_bits; }
};

double whole_number(double value, Rounding rounding) {
    switch (rounding) {
    case Rounding::zero: return std::trunc(value);
    case Rounding::down: return std::floor(value);
    case Rounding::up: return std::ceil(value);
    default: return std::nearbyint(value);
    }
}

double from_short(std::uint64_t bits, ShortFloat format) {
    const std::uint64_t magnitude = bits & 0x7fff;
    if (magnitude > format.infinity()) return std::numeric_limits<double>::quiet_NaN();
    const auto binade = static_cast<int>(std::max<std::uint64_t>(magnitude >> format.fraction_bits, 1) - 1);
    const auto significand = static_cast<double>(magnitude - (binade << format.fraction_bits));
    const double value = magnitude == format.infinity()
                             ? std::numeric_limits<double>::infinity()
                             : std::ldexp(significand, binade + format.min_exponent - format.fraction_bits);
    return (bits & 0x8000) != 0 ? -value : value;
}

std::uint64_t to_short(double value, ShortFloat format, Rounding rounding) {
    if (std::isnan(value)) return 0x7fff;
    const std::uint64_t sign = std::signbit(value) ? 0x8000 : 0;
    if (value == 0) return sign;
    if (std::isinf(value)) return sign | format.infinity();
    const int exponent = std::max(std::ilogb(value), format.min_exponent);
    const double significand = std::abs(whole_number(std::ldexp(value, format.fraction_bits - exponent), rounding));
    // Adding lets a significand that was rounded up carry into the exponent.
    const std::uint64_t magnitude =
        (static_cast<std::uint64_t>(exponent - format.min_exponent) << format.fraction_bits) +
        static_cast<std::uint64_t>(significand);
    const bool inwards = rounding == Rounding::zero || rounding == (sign != 0 ? Rounding::up : Rounding::down);
    return sign | std::min(magnitude, format.infinity() - (inwards ? 1 : 0));
}

double smallest_normal(Type type) {
    if (type == Type::f64) return std::numeric_limits<double>::min();
    return type == Type::f16 ? 0x1p-14 : 0x1p-126;
}

double flushed(double value, Type type) { return std::abs(value) < smallest_normal(type) ? value * 0 : value; }

double decode_float(std::uint64_t bits, Type type) {
    if (type == Type::f64) return std::bit_cast<double>(bits);
    if (type == Type::f32) return std::bit_cast<float>(static_cast<std::uint32_t>(bits));
    return from_short(bits, ShortFloat(type));
}

std::uint64_t encode_float(double value, Mode mode) {
    if (mode.saturate) value = value > 0 ? std::min(value, 1.0) : 0;
    if (mode.type == Type::f64) return std::bit_cast<std::uint64_t>(value) | (std::isnan(value) ? quiet_bit_f64 : 0);
    if (mode.type != Type::f32) return to_short(value, ShortFloat(mode.type), mode.rounding);
    return std::isnan(value) ? 0x7fffffff
                             : std::bit_cast<std::uint32_t>(scalar::directed<float>(value, 0.0, mode.rounding));
}

/// Ignores one NaN, and puts -0 below +0.
double extreme(double a, double b, bool largest) {
    if (std::isnan(a) || std::isnan(b)) return std::isnan(a) ? b : a;
    return (a == b ? std::signbit(a) : a < b) == largest ? b : a;
}

std::uint64_t largest_integer(Type type) { return ~0ULL >> (64 - 8 * ptx::size_of(type) + ptx::is_signed(type)); }

std::uint64_t float_to_integer(double value, Mode mode) {
    const unsigned size = ptx::size_of(mode.type);
    if (std::isnan(value)) return mode.source == Type::f64 || size == 8 ? 1ULL << (8 * size - 1) : 0;
    const double whole = whole_number(value, mode.rounding);
    const std::uint64_t largest = largest_integer(mode.type);
    if (whole >= static_cast<double>(largest)) return largest;
    if (whole >= 0) return static_cast<std::uint64_t>(whole);
    if (!ptx::is_signed(mode.type)) return 0;
    return whole <= -static_cast<double>(largest) - 1 ? ~largest : static_cast<std::int64_t>(whole);
}

template <typename Integer>
std::uint64_t integer_to_other(Integer value, Mode mode) {
    if (ptx::is_float(mode.type)) {
        // Going through a double would round twice.
        const auto exact = static_cast<long double>(value);
        return encode_float(
            mode.type == Type::f32
                ? scalar::directed<float>(exact, 0.0L, mode.rounding)
                : scalar::directed<double>(exact, 0.0L, mode.type == Type::f64 ? mode.rounding : Rounding::nearest),
            mode);
    }
    const std::uint64_t largest = largest_integer(mode.type);
    if (value > 0) return std::min<std::uint64_t>(value, largest);
    return ptx::is_signed(mode.type) ? std::max<std::int64_t>(value, static_cast<std::int64_t>(~largest)) : 0;
}

}  // namespace

namespace scalar {

std::uint64_t float_arithmetic(const Operands& x, Mode mode) {
    const auto input = [&](std::uint64_t bits) {
        const double value = decode_float(bits, mode.type);
        return mode.ftz ? flushed(value, mode.type) : value;
    };
    const auto compute = [&](double a, double b) {
        switch (static_cast<FloatOp>(mode.variant)) {
        case FloatOp::add: return a + b;
        case FloatOp::subtract: return a - b;
        case FloatOp::multiply: return a * b;
        case FloatOp::fma: return a * b + input(x.c);
        case FloatOp::min: return extreme(a, b, false);
        case FloatOp::max: return extreme(a, b, true);
        case FloatOp::abs: return std::isnan(a) ? a : std::abs(a);
        case FloatOp::negate: return std::isnan(a) ? a : -a;
        case FloatOp::exp2: return std::exp2(a);
        default: return std::tanh(a);
        }
    };
    const std::uint64_t result = encode_float(compute(input(x.a), input(x.b)), mode);
    return mode.ftz ? encode_float(input(result), mode) : result;
}

std::uint64_t test_float(const Operands& x, Mode mode) {
    const double value = decode_float(x.a, mode.type);
    const bool subnormal = value != 0 && std::abs(value) < smallest_normal(mode.type);
    const auto passes = [&] {
        switch (static_cast<FloatTest>(mode.variant)) {
        case FloatTest::finite: return std::isfinite(value);
        case FloatTest::infinite: return std::isinf(value);
        case FloatTest::number: return !std::isnan(value);
        case FloatTest::notanumber: return std::isnan(value);
        case FloatTest::normal: return std::isfinite(value) && !subnormal;
        default: return subnormal;
        }
    };
    return passes() ? ~0ULL : 0;
}

std::uint64_t convert(const Operands& x, Mode mode) {
    if (!ptx::is_float(mode.source)) {
        const std::uint64_t value = extended(x.a, mode.source);
        return ptx::is_signed(mode.source) ? integer_to_other(static_cast<std::int64_t>(value), mode)
                                           : integer_to_other(value, mode);
    }
    const double value = decode_float(x.a, mode.source);
    if (!ptx::is_float(mode.type)) return float_to_integer(value, mode);
    // From a double, a NaN keeps its sign and its first bits.
    if (mode.source == Type::f64 && mode.type == Type::f32 && !mode.saturate && std::isnan(value))
        return std::bit_cast<std::uint32_t>(static_cast<float>(value));
    return encode_float(mode.variant == 1 ? whole_number(value, mode.rounding) : value, mode);
}

}  // namespace scalar
}  // namespace wf::sim
