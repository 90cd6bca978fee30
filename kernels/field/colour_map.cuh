// One of the colour map's 1024 entries, with red in the lowest byte.
// range.x is the value that gets the first entry, and range.y is one
// over the distance to the value that gets the last.
__device__ __forceinline__ unsigned field_colour(
    float value, const unsigned* __restrict__ colour_map, float2 range
) {
    float fraction = __saturatef((value - range.x) * range.y);
    // A float near 2^23 has no bits left for a fraction, so adding
    // 2^23 rounds, and faster than a conversion does.
    float entry = fmaf(fraction, 1023.0f, 8388608.0f);
    return colour_map[__float_as_uint(entry) & 1023];
}

__device__ __forceinline__ float field_height(float value) {
    return value;
}
