// A standing wave, sin(x) times cos(y), that fades and is
// struck again.
// @title Waves
// @view colormap=balance range=-1..1
__constant__ float across = 6.0f;     // @range 1..30
__constant__ float up = 5.0f;         // @range 1..30
__constant__ float frequency = 0.5f;  // @range 0..3
__constant__ float lifetime = 6.0f;   // @range 0.5..20
__constant__ float strike = 12.0f;    // @range 2..60

__device__ float field(float x, float y, float t) {
    float age = t - strike * floorf(t / strike);
    float swing = expf(-age / lifetime) *
                  cosf(6.2831853f * frequency * age);
    return swing * sinf(across * x) * cosf(up * y);
}
