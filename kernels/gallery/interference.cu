// Two sources of waves, which cancel where their distances
// differ by half a wavelength.
// @title Interference
// @view colormap=ocean range=-1..1
__constant__ float separation = 0.7f;   // @range 0..2
__constant__ float wavelength = 0.16f;  // @range 0.03..0.6
__constant__ float frequency = 0.8f;    // @range 0..4
__constant__ bool second_source = true;

__device__ float wave(float x, float y, float t) {
    float r = sqrtf(x * x + y * y);
    float angle = 6.2831853f * (r / wavelength - frequency * t);
    return 0.6f * cosf(angle) * rsqrtf(1.0f + 2.0f * r);
}

__device__ float field(float x, float y, float t) {
    float sum = wave(x + separation / 2, y, t);
    if (second_source) sum += wave(x - separation / 2, y, t);
    return sum;
}
