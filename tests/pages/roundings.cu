// Each pixel is a hash of many results for its own operands, so that one wrong bit changes it.
// @launch size=128x128

__device__ unsigned mixed(unsigned h) {
    h = (h ^ h >> 16) * 0x7feb352dU;
    h = (h ^ h >> 15) * 0x846ca68bU;
    return h ^ h >> 16;
}

// Some operands are near each other, some have few bits, and some are of any size.
__device__ float single(unsigned seed, int kind) {
    unsigned bits = mixed(seed);
    if (kind & 1) bits = (bits & 0x81ffffffU) | 0x3e000000U;
    if (kind & 2) bits &= 0xfffff800U;
    return __uint_as_float(bits);
}

__device__ double twice(unsigned seed, int kind) {
    unsigned high = mixed(seed);
    if (kind & 1) high = (high & 0x803fffffU) | 0x3fc00000U;
    return __hiloint2double(high, kind & 2 ? mixed(~seed) & 0xfc000000U : mixed(~seed));
}

__device__ void add(unsigned& h, float v) { h = mixed(h + __float_as_uint(v)); }
__device__ void add(unsigned& h, double v) { h = mixed(h + (v != v ? 1 : mixed(__double2hiint(v)) + __double2loint(v))); }
__device__ void add(unsigned& h, long long v) { h = mixed(h + mixed(v >> 32) + v); }

#define EACH(f, ...) add(h, f##_rn(__VA_ARGS__)), add(h, f##_rz(__VA_ARGS__)), add(h, f##_rd(__VA_ARGS__)), add(h, f##_ru(__VA_ARGS__))

__global__ void roundings(uchar4* out, int width, int height) {
    int x = blockIdx.x * blockDim.x + threadIdx.x, y = blockIdx.y * blockDim.y + threadIdx.y;
    if (x >= width || y >= height) return;
    unsigned seed = 8 * (y * width + x), h = 0;
    float a = single(seed, y), b = single(seed + 1, y), c = single(seed + 2, y);
    double p = twice(seed + 3, y), q = twice(seed + 4, y), r = twice(seed + 5, y);
    long long whole = __double_as_longlong(p) >> (x & 31);
    EACH(__fadd, a, b), EACH(__fsub, a, a), EACH(__fmul, a, b), EACH(__fmaf, a, b, c), EACH(__fdiv, a, b);
    EACH(__frcp, a), EACH(__fsqrt, a), EACH(__int2float, int(whole)), EACH(__ll2float, whole), EACH(__double2float, p);
    EACH(__dadd, p, q), EACH(__dmul, p, q), EACH(__fma, p, q, r), EACH(__ddiv, p, q), EACH(__dsqrt, p);
    EACH(__ll2double, whole), EACH(__float2ll, a), EACH(__double2ll, p * 1000);
    add(h, sinf(a)), add(h, powf(b, c)), add(h, sin(p)), add(h, exp(q)), add(h, whole / (long long)(mixed(seed) | 1));
    add(h, (long long)int(a)), add(h, (long long)unsigned(b)), add(h, (long long)__double2int_ru(p * 99));
    add(h, (long long)__float2int_rn(c)), add(h, fminf(a, b)), add(h, rintf(a * 8)), add(h, (long long)__umulhi(h, seed));
    out[y * width + x] = make_uchar4(h, h >> 8, h >> 16, 255);
}
