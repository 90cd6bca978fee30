// A radial wave that dies away from the centre.
// @title Ripple
// @view colormap=viridis range=-1..1
// @formula amplitude = 1 [0..2]
// @formula wavelength = 0.25 [0.02..1]
// @formula frequency = 0.75 [0..4]
// @formula damping = 0.9 [0..5]
// @formula k = 2 pi / wavelength
// @formula phase = 2 pi fract(frequency t)
// @formula amplitude exp(-damping r) cos(k r - phase)

__constant__ float amplitude = 1.0f;  // @range 0..2
__constant__ float wavelength = 0.25f;  // @range 0.02..1
__constant__ float frequency = 0.75f;  // @range 0..4
__constant__ float damping = 0.9f;  // @range 0..5

__device__ float fract(float a) { return a - floorf(a); }

__device__ float field(float x, float y, float t) {
    const float pi = 3.14159265f;
    float r = sqrtf(x * x + y * y);
    float k = 2.0f * pi / wavelength;
    float phase = 2.0f * pi * fract(frequency * t);
    return amplitude * expf(-damping * r) * cosf(k * r - phase);
}
