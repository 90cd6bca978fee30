// Red, green and blue in 0..1 as four bytes, with red in the lowest. This field needs no colour map.
__device__ __forceinline__ unsigned field_colour(float3 value, const unsigned*, float2) {
    // A float near 2^23 has no bits left for a fraction, so adding 2^23 rounds, and faster than a conversion does.
    unsigned red = __float_as_uint(fmaf(__saturatef(value.x), 255.0f, 8388608.0f)) & 255;
    unsigned green = __float_as_uint(fmaf(__saturatef(value.y), 255.0f, 8388608.0f)) & 255;
    unsigned blue = __float_as_uint(fmaf(__saturatef(value.z), 255.0f, 8388608.0f)) & 255;
    return red | green << 8 | blue << 16 | 255u << 24;
}

__device__ __forceinline__ float field_height(float3 value) { return (value.x + value.y + value.z) * (1.0f / 3); }
