// A standing wave, sin(x) times cos(y), that fades and is
// struck again.
// @title Waves
// @view colormap=balance range=-1..1
// @formula across = 6 [1..30]
// @formula up = 5 [1..30]
// @formula frequency = 0.5 [0..3]
// @formula lifetime = 6 [0.5..20]
// @formula strike = 12 [2..60]
// @formula age = mod(t, strike)
// @formula swing = exp(-age / lifetime) cos(2 pi frequency age)
// @formula swing sin(across x) cos(up y)

__constant__ float across = 6.0f;  // @range 1..30
__constant__ float up = 5.0f;  // @range 1..30
__constant__ float frequency = 0.5f;  // @range 0..3
__constant__ float lifetime = 6.0f;  // @range 0.5..20
__constant__ float strike = 12.0f;  // @range 2..60

__device__ float mod(float a, float b) { return a - b * floorf(a / b); }

__device__ float field(float x, float y, float t) {
    const float pi = 3.14159265f;
    float age = mod(t, strike);
    float swing = expf(-age / lifetime) *
            cosf(2.0f * pi * frequency * age);
    return swing * sinf(across * x) * cosf(up * y);
}
