// @formula amp * sin(k*r - 4*t)
// @launch size=48x32 block=8x4 fast-math=true pixels-per-thread=4
// @view colormap=magma range=-0.5..1
__constant__ float amp = 0.75f;
__constant__ float k = 7.5f;  // @range 0..40

__device__ float field(float x, float y, float t) {
    float r = sqrtf(x * x + y * y);
    return amp * sinf(k * r - 4.0f * t);
}
