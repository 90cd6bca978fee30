// @launch size=32x16
__device__ float field(float x, float y, float t) { return sqrtf(x); }
