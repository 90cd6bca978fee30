// Sand on a ringing plate gathers on the lines at rest.
// @title Chladni plate
// @view colormap=cividis range=0..1
// @formula int m = 3 [1..12]
// @formula int n = 7 [1..12]
// @formula spread = 0.12 [0.02..0.6]
// @formula bend(waves, u) = cos(0.5 pi waves (u + 1))
// @formula mode(a, b) = bend(a, x) bend(b, y)
// @formula # Both modes have one pitch, and so has any blend.
// @formula blend = 0.3t - 0.7
// @formula motion = cos(blend) mode(m, n) + sin(blend) mode(n, m)
// @formula spread^2 / (spread^2 + motion^2)

__constant__ int m = 3;  // @range 1..12
__constant__ int n = 7;  // @range 1..12
__constant__ float spread = 0.12f;  // @range 0.02..0.6

__device__ float square(float a) { return a * a; }

__device__ float bend(float waves, float u) {
    const float pi = 3.14159265f;
    return cosf(0.5f * pi * waves * (u + 1.0f));
}

__device__ float mode(float a, float b, float x, float y) {
    return bend(a, x) * bend(b, y);
}

__device__ float field(float x, float y, float t) {
    // Both modes have one pitch, and so has any blend.
    float blend = 0.3f * t - 0.7f;
    float motion = cosf(blend) * mode(m, n, x, y) +
            sinf(blend) * mode(n, m, x, y);
    return square(spread) / (square(spread) + square(motion));
}
