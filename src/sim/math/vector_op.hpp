#pragma once

#include <cstdint>

namespace wf::sim {

/// The operations that are common enough to have SIMD code; vector_simd.cpp defines each. Related ones are
/// kept together and in the same order, which the decoder relies on.
// clang-format off
enum class VectorOp : std::uint8_t {
    none, move,
    add, subtract, multiply, multiply_add, wide_multiply_add_s, wide_multiply_add_u, add_64, subtract_64,
    divide_s, divide_u, remainder_s, remainder_u, min_s, min_u, max_s, max_u, abs_s,
    bit_and, bit_or, bit_xor, shift_left, shift_right_s, shift_right_u, funnel_right, sign_extend,
    select, count_ones, pack_halves, pack_bytes, equal, less_s, less_u,
    add_raw, subtract_raw, multiply_raw, fma_raw, add_f32, subtract_f32, multiply_f32, fma_f32,
    add_ftz, subtract_ftz, multiply_ftz, fma_ftz, fma_down, flush, saturate,
    divide_f32, divide_approx, sqrt_f32, rsqrt_f32, min_f32, max_f32, abs_f32, negate_f32,
    sin_approx, cos_approx, exp2_approx, log2_approx, round_f32, trunc_f32, floor_f32, ceil_f32,
    equal_f32, differ_f32, less_f32, less_equal_f32, unordered_f32,
    s32_to_f32, u32_to_f32, f32_to_s32, f32_to_nearest_s32, f32_to_u32,
    add_f64, subtract_f64, multiply_f64, fma_f64, divide_f64, sqrt_f64, min_f64, max_f64, abs_f64, negate_f64,
    round_f64, trunc_f64, floor_f64, ceil_f64, rcp_rough_f64, rsqrt_rough_f64,
    equal_f64, differ_f64, less_f64, less_equal_f64, unordered_f64,
    f32_to_f64, f64_to_f32, s32_to_f64, u32_to_f64, f64_to_s32, f64_to_u32,
    count
};
// clang-format on

/// The operation that is as far after `to` as `operation` is after `from`.
constexpr VectorOp counterpart(VectorOp operation, VectorOp from, VectorOp to) {
    return static_cast<VectorOp>(static_cast<int>(operation) - static_cast<int>(from) + static_cast<int>(to));
}

/// Whether the operation's result is the same for every NaN that it may be given.
constexpr bool ignores_nan_bits(VectorOp op) {
    return op >= VectorOp::add_raw && op <= VectorOp::f32_to_u32 && op != VectorOp::flush &&
           op != VectorOp::s32_to_f32 && op != VectorOp::u32_to_f32;
}

}  // namespace wf::sim
