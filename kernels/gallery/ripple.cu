// A radial wave that dies away from the centre.
// @title Ripple
// @view colormap=viridis range=-1..1
__constant__ float amplitude = 1.0f;    // @range 0..2
__constant__ float wavelength = 0.25f;  // @range 0.02..1
__constant__ float frequency = 0.75f;   // @range 0..4
__constant__ float damping = 0.9f;      // @range 0..5

__device__ float field(float x, float y, float t) {
    const float turn = 6.2831853f;
    float r = sqrtf(x * x + y * y);
    // Whole turns change nothing, and would cost precision.
    float phase = frequency * t - floorf(frequency * t);
    return amplitude * expf(-damping * r) *
           cosf(r * (turn / wavelength) - turn * phase);
}
