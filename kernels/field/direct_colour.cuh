// 0..1 as 0..255. A float near 2^23 has no bits left for a fraction,
// so adding 2^23 rounds, and faster than a conversion does.
__device__ __forceinline__ unsigned field_level(float value) {
    float level = fmaf(__saturatef(value), 255.0f, 8388608.0f);
    return __float_as_uint(level) & 255;
}

// Four bytes, with red in the lowest. This field needs no colour map.
__device__ __forceinline__ unsigned field_colour(
    float3 value, const unsigned*, float2
) {
    return field_level(value.x) | field_level(value.y) << 8 |
           field_level(value.z) << 16 | 255u << 24;
}

__device__ __forceinline__ float field_height(float3 value) {
    return (value.x + value.y + value.z) * (1.0f / 3);
}
