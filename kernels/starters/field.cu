// A field gives the value at one point, and Warpfield
// writes the kernel around it. x and y span -1..1 across
// the shorter side, and t is in seconds. Return a float3
// for colour.

__constant__ float rings = 4.0f;  // @range 1..20

__device__ float field(float x, float y, float t) {
    float r = sqrtf(x * x + y * y);
    float wave = cosf(6.2832f * rings * r - 3.0f * t);
    return wave / (1.0f + r * r);
}
