#include "sim/math/directed.hpp"

#include <bit>

namespace wf::sim::scalar {
namespace {

/// A result in a wider type, and what that leaves out.
template <typename Wide>
struct Split {
    Wide value;
    Wide rest = 0;
};

template <typename Wide>
Split<Wide> split_sum(Wide a, Wide b, Rounding rounding) {
    const Wide sum = a + b;
    // Numbers that cancel give -0 when rounding down, and +0 otherwise.
    if (sum == 0) return {rounding == Rounding::down ? -(-a - b) : sum};
    const Wide b_part = sum - a;
    return {sum, (a - (sum - b_part)) + (b - b_part)};
}

/// A double holds the product of two floats exactly, and their quotient or root well enough to tell its side.
Split<double> split_result(FloatOp operation, double a, double b, double c, Rounding rounding) {
    switch (operation) {
    case FloatOp::add: return split_sum(a, b, rounding);
    case FloatOp::subtract: return split_sum(a, -b, rounding);
    case FloatOp::multiply: return {a * b};
    case FloatOp::fma: return split_sum(a * b, c, rounding);
    case FloatOp::divide: return {a / b};
    default: return {std::sqrt(a)};
    }
}

/// A long double has too few digits for that, but its range is so wide that no remainder is lost.
Split<long double> split_result(FloatOp operation, long double a, long double b, long double c, Rounding rounding) {
    switch (operation) {
    case FloatOp::add: return split_sum(a, b, rounding);
    case FloatOp::subtract: return split_sum(a, -b, rounding);
    case FloatOp::multiply: return {a * b, std::fma(a, b, -(a * b))};
    case FloatOp::fma: {
        const Split<long double> sum = split_sum(a * b, c, rounding);
        const long double lost = std::fma(a, b, -(a * b));
        if (lost == 0 || !std::isfinite(sum.value)) return sum;
        const long double value = std::fma(a, b, c);
        return {value, sum.value - value + sum.rest + lost};
    }
    case FloatOp::divide: return {a / b, std::fma(-(a / b), b, a) / b};
    default: return {std::sqrt(a), std::fma(-std::sqrt(a), std::sqrt(a), a)};
    }
}

float single_of(std::uint64_t bits) { return std::bit_cast<float>(static_cast<std::uint32_t>(bits)); }

}  // namespace

std::uint64_t directed_single(const Operands& x, Mode mode) {
    const auto operation = static_cast<FloatOp>(mode.variant);
    const auto [value, rest] =
        split_result(operation, double{single_of(x.a)}, double{single_of(x.b)}, double{single_of(x.c)}, mode.rounding);
    if (std::isnan(value)) return 0x7fffffff;
    const auto bits = std::bit_cast<std::uint32_t>(directed<float>(value, rest, mode.rounding));
    // As in `flush_if_tiny` of the SIMD code.
    const bool tiny = mode.ftz && std::abs(directed<float>(2 * value, rest, mode.rounding)) < 0x1p-125F;
    return tiny ? bits & 0x80000000 : bits;
}

std::uint64_t directed_double(const Operands& x, Mode mode) {
    constexpr std::uint64_t quiet = 1ULL << 51;
    for (const std::uint64_t operand : {x.a, x.b, x.c})
        if (std::isnan(std::bit_cast<double>(operand))) return operand | quiet;
    const auto wide = [](std::uint64_t bits) { return static_cast<long double>(std::bit_cast<double>(bits)); };
    const auto [value, rest] =
        split_result(static_cast<FloatOp>(mode.variant), wide(x.a), wide(x.b), wide(x.c), mode.rounding);
    if (std::isnan(value)) return 0xfff0ULL << 48 | quiet;
    return std::bit_cast<std::uint64_t>(directed<double>(value, rest, mode.rounding));
}

}  // namespace wf::sim::scalar
