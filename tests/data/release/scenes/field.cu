// @title Hills
// A colour field with one control of each type.
// @launch size=36x24
// @view flip=true
#include <warpfield.cuh>

__constant__ float scale = 4.5f;                // @range 1..10 How many hills
__constant__ int steps = 6;                     // @range 2..16
__constant__ bool mirrored = true;
__constant__ float2 shift = {0.75f, -0.5f};     // @range -1..1
__constant__ float3 ink = {1.0f, 0.5f, 0.25f};  // @colour

__device__ float3 field(float x, float y, float t, int px, int height) {
    float u = (mirrored ? -x : x) + shift.x;
    float hill = 0.5f + 0.5f * sinf(scale * u - t) * cosf(scale * (y + shift.y));
    return ink * hill + make_float3(0, 0, (px % steps) / (float)height);
}
