CASE(float_arithmetic, "") {
    float a = io.real(0), b = io.real(1), c = io.real(2);
    io.put(a + b, a - b, a * b, a / b, a * b + c, fmaf(a, b, c), sqrtf(a), 1.0f / a, -a, fabsf(a));
}
CASE(float_nan_bits, "") {
    float a = io.real(0), b = io.real(1);
    io.put(__float_as_uint(a + b), __float_as_uint(a * b), __float_as_uint(fmaf(a, b, a)));
}
CASE(float_add_and_multiply_rounding, "") {
    float a = io.real(0), b = io.real(1);
    io.put(__fadd_rz(a, b), __fadd_ru(a, b), __fadd_rd(a, b), __fsub_rd(a, b), __fmul_rz(a, b), __fmul_ru(a, b), __fmul_rd(a, b));
}
CASE(float_fma_divide_and_root_rounding, "") {
    float a = io.real(0), b = io.real(1), c = io.real(2);
    io.put(__fmaf_rz(a, b, c), __fmaf_ru(a, b, c), __fmaf_rd(a, b, c), __fdiv_rz(a, b), __fdiv_ru(a, b), __fdiv_rd(a, b),
           __fsqrt_rz(a), __fsqrt_ru(a), __frcp_rd(a), __frcp_ru(a));
}
CASE(float_flush_and_saturate, "") {
    float a = io.real(0), b = io.real(1), sum, product, fused, clamped, least;
    asm("add.rn.ftz.f32 %0, %1, %2;" : "=f"(sum) : "f"(a), "f"(b));
    asm("mul.rn.ftz.f32 %0, %1, %2;" : "=f"(product) : "f"(a), "f"(b));
    asm("fma.rn.ftz.f32 %0, %1, %2, %1;" : "=f"(fused) : "f"(a), "f"(b));
    asm("mul.rn.sat.f32 %0, %1, %2;" : "=f"(clamped) : "f"(a), "f"(b));
    asm("min.ftz.f32 %0, %1, %2;" : "=f"(least) : "f"(a), "f"(b));
    io.put(sum, product, fused, clamped, least, __saturatef(a));
}
CASE(float_order, "") {
    float a = io.real(0), b = io.real(1);
    io.put(a < b, a <= b, a == b, a != b, !(a < b), !(a >= b), fminf(a, b), fmaxf(a, b), isnan(a), isinf(a), isfinite(a),
           a > 0 ? a : b, b == b ? copysignf(a, b) : 0.0f);
}
CASE(float_to_whole, "") {
    float a = io.real(0);
    io.put(floorf(a), ceilf(a), truncf(a), rintf(a), roundf(a), nearbyintf(a));
}
CASE(float_to_integer, "") {
    float a = io.real(0);
    io.put(__float2int_rn(a), __float2int_rz(a), __float2int_ru(a), __float2int_rd(a), __float2uint_rn(a),
           __float2uint_rz(a), __float2ll_rn(a), __float2ll_rd(a), __float2ull_rz(a), __float2ull_ru(a));
}
CASE(float_to_narrow_integer, "") {
    float a = io.real(0);
    unsigned short byte, word, signed_word;
    asm("cvt.rzi.u8.f32 %0, %1;" : "=h"(byte) : "f"(a));
    asm("cvt.rzi.u16.f32 %0, %1;" : "=h"(word) : "f"(a));
    asm("cvt.rni.s16.f32 %0, %1;" : "=h"(signed_word) : "f"(a));
    io.put(byte & 255, word, signed_word);
}
CASE(integer_to_float, "") {
    u32 a = io.word(0);
    u64 w = io.wide(0);
    io.put(float(a), float(int(a)), float(w), float(s64(w)), float(short(a)), float((unsigned char)a), __int2float_rz(a),
           __int2float_ru(a), __uint2float_rd(a), __ll2float_rz(w), __ull2float_ru(w));
}
CASE(float_parts, "") {
    float a = io.real(0), whole;
    int exponent;
    float fraction = frexpf(a, &exponent), rest = modff(a, &whole);
    io.put(fraction, exponent, rest, whole, ilogbf(a), logbf(a), nextafterf(a, io.real(1)), fdimf(a, io.real(1)));
}
CASE(double_arithmetic, "") {
    double a = io.precise(0), b = io.precise(1), c = io.precise(2);
    io.put(a + b, a - b, a * b, a / b, fma(a, b, c), sqrt(a), 1.0 / a, -a, fabs(a));
}
CASE(double_rounding, "") {
    double a = io.precise(0), b = io.precise(1), c = io.precise(2);
    io.put(__dadd_rz(a, b), __dadd_ru(a, b), __dadd_rd(a, b), __dmul_rz(a, b), __dmul_ru(a, b), __fma_rd(a, b, c),
           __ddiv_rz(a, b), __ddiv_ru(a, b), __dsqrt_rd(a), __drcp_ru(a));
}
CASE(double_order, "") {
    double a = io.precise(0), b = io.precise(1);
    io.put(a < b, a >= b, a == b, a != b, !(a > b), fmin(a, b), fmax(a, b), isnan(a), isinf(a), floor(a), ceil(a), rint(a), round(a));
}
CASE(double_conversions, "") {
    double a = io.precise(0);
    u64 w = io.wide(0);
    io.put(float(a), __double2float_rz(a), __double2float_ru(a), __double2float_rd(a), double(io.real(0)), __double2int_rn(a),
           __double2uint_rz(a), __double2ll_rd(a), __double2ull_ru(a), double(int(w)), double(w), __ll2double_rz(w), __ull2double_ru(w));
}
