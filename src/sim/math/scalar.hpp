#pragma once

#include <cstdint>

#include "ptx/module.hpp"

namespace wf::sim {

enum class Rounding : std::uint8_t { nearest, zero, down, up };

/// An instruction's modifiers, decoded.
struct Mode {
    ptx::Type type = ptx::Type::none;
    ptx::Type source = ptx::Type::none;
    Rounding rounding = Rounding::nearest;
    std::uint8_t variant = 0;  ///< A value of the enumeration that belongs to the operation.
    bool ftz = false;
    bool saturate = false;
};

/// One lane's operands. Integers are extended to 64 bits by `extended`.
struct Operands {
    std::uint64_t a = 0;
    std::uint64_t b = 0;
    std::uint64_t c = 0;
    std::uint64_t d = 0;
};

/// An operation that is too rare for SIMD code.
using Scalar = std::uint64_t (*)(const Operands&, Mode);

/// The low bits that an integer type has, with its sign or with zeros above them.
std::uint64_t extended(std::uint64_t bits, ptx::Type type);

namespace scalar {

enum class Permute : std::uint8_t { generic, f4e, b4e, rc8, ecl, ecr, rc16 };
enum class FloatOp : std::uint8_t { add, subtract, multiply, fma, min, max, abs, negate, exp2, tanh, divide, root };
enum class FloatTest : std::uint8_t { finite, infinite, number, notanumber, normal, subnormal };

// Integers of `Mode::type`.
std::uint64_t multiply_high_64(const Operands& x, Mode mode);
std::uint64_t multiply_24(const Operands& x, Mode mode);  ///< Variant 1 gives the high bits.
std::uint64_t divide_64(const Operands& x, Mode mode);
std::uint64_t remainder_64(const Operands& x, Mode mode);
std::uint64_t shift_left_64(const Operands& x, Mode mode);
std::uint64_t shift_right_64(const Operands& x, Mode mode);
/// 32 bits of `a + b + c`, or for variant 1 of `a - b - c`, with the carry above them.
std::uint64_t add_with_carry(const Operands& x, Mode mode);

std::uint64_t count_leading_zeros(const Operands& x, Mode mode);
std::uint64_t find_top_bit(const Operands& x, Mode mode);  ///< Variant 1 counts from the top.
std::uint64_t find_nth_bit(const Operands& x, Mode mode);
std::uint64_t reverse_bits(const Operands& x, Mode mode);
std::uint64_t extract_bits(const Operands& x, Mode mode);
std::uint64_t insert_bits(const Operands& x, Mode mode);
std::uint64_t look_up_bits(const Operands& x, Mode mode);
std::uint64_t permute_bytes(const Operands& x, Mode mode);
/// `dp4a`, or for variants 1 and 2 `dp2a.lo` and `dp2a.hi`. `Mode::source` is the type of `b`.
std::uint64_t dot_product(const Operands& x, Mode mode);
/// `vabsdiff4` and `vabsdiff2`: the variant is the number of parts, and `saturate` clamps each to its signed range.
std::uint64_t packed_difference(const Operands& x, Mode mode);
std::uint64_t packed_difference_sum(const Operands& x, Mode mode);

// Floating-point numbers of `Mode::type`.
std::uint64_t float_arithmetic(const Operands& x, Mode mode);
/// The four operations, `fma` and the root in any rounding, where the processor has only one.
std::uint64_t directed_single(const Operands& x, Mode mode);
std::uint64_t directed_double(const Operands& x, Mode mode);
std::uint64_t test_float(const Operands& x, Mode mode);

/// From `Mode::source`. Variant 1 rounds a float to a whole number.
std::uint64_t convert(const Operands& x, Mode mode);

}  // namespace scalar
}  // namespace wf::sim
