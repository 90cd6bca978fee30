#include <cuda_fp16.h>

__device__ __half half_of(const Io& io, int k) { return io.id() & 1 ? __ushort_as_half(io.noise(k)) : __float2half(io.real(k)); }
__device__ u32 bits(__half value) { return __hisnan(value) ? 0x7FFF : __half_as_ushort(value); }
__device__ u32 bits(__half2 value) { return bits(__high2half(value)) << 16 | bits(__low2half(value)); }

CASE(half_arithmetic, "") {
    __half a = half_of(io, 0), b = half_of(io, 1), c = half_of(io, 2);
    io.put(bits(__hadd_rn(a, b)), bits(__hsub_rn(a, b)), bits(__hmul_rn(a, b)), bits(__hfma(a, b, c)), bits(__hneg(a)),
           bits(__habs(a)), bits(__hadd_sat(a, b)), bits(__hfma_sat(a, b, c)));
}
CASE(half_order, "") {
    __half a = half_of(io, 0), b = half_of(io, 1);
    io.put(a < b, a == b, __hgeu(a, b), bits(__hmax(a, b)), bits(hfloor(a)), bits(hrint(a)));
}
CASE(half_conversions, "") {
    float a = io.real(0);
    __half h = half_of(io, 1);
    io.put(bits(__float2half_rn(a)), bits(__float2half_rz(a)), bits(__float2half_ru(a)), bits(__float2half_rd(a)),
           bits(__double2half(io.precise(0))), __half2float(h), __half2int_rn(h), __half2ushort_rz(h),
           bits(__int2half_rn(io.word(0))), bits(__short2half_rz(io.word(0))));
}
CASE(half_pairs, "") {
    __half2 a = __halves2half2(half_of(io, 0), half_of(io, 2)), b = __floats2half2_rn(io.real(1), io.unit(3));
    io.put(bits(__hadd2_rn(a, b)), bits(__hmul2_rn(a, b)), bits(__hfma2(a, b, a)), bits(__hneg2(a)), bits(__hlt2(a, b)),
           bits(__lowhigh2highlow(a)), __hbge2(a, b));
}
