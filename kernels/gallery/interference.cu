// Two sources of waves, which cancel where their distances
// differ by half a wavelength.
// @title Interference
// @view colormap=ocean range=-1..1
// @formula separation = 0.7 [0..2]
// @formula wavelength = 0.16 [0.03..0.6]
// @formula frequency = 0.8 [0..4]
// @formula second_source = true
// @formula angle(d) = 2 pi (d / wavelength - frequency t)
// @formula wave(d) = 0.6 cos(angle(d)) / sqrt(1 + 2d)
// @formula left = wave(dist(-separation / 2, 0))
// @formula right = wave(dist(separation / 2, 0))
// @formula second_source ? left + right : left

__constant__ float separation = 0.7f;  // @range 0..2
__constant__ float wavelength = 0.16f;  // @range 0.03..0.6
__constant__ float frequency = 0.8f;  // @range 0..4
__constant__ bool second_source = true;

__device__ float dist(float2 a, float2 b) {
    float dx = a.x - b.x, dy = a.y - b.y;
    return sqrtf(dx * dx + dy * dy);
}

__device__ float angle(float d, float t) {
    const float pi = 3.14159265f;
    return 2.0f * pi * (d / wavelength - frequency * t);
}

__device__ float wave(float d, float t) {
    return 0.6f * cosf(angle(d, t)) / sqrtf(1.0f + 2.0f * d);
}

__device__ float field(float x, float y, float t) {
    float2 here = make_float2(x, y);
    float left =
            wave(dist(make_float2(-separation / 2.0f, 0.0f), here), t);
    float right =
            wave(dist(make_float2(separation / 2.0f, 0.0f), here), t);
    return second_source ? left + right : left;
}
