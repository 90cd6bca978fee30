// Odd harmonics add up to a square wave. However many there
// are, it overshoots at each jump.
// @title Fourier series
// @launch size=960x540
// @view colormap=magma range=0..1
// @formula int terms = 6 [1..24]
// @formula u = 2.6x - 0.6t
// @formula harmonic(m) = 0.8 sin(m u) / m
// @formula slope(m) = 2.08 cos(m u)
// @formula series = sum(n, 1, terms, harmonic(2n - 1))
// @formula rise = sum(n, 1, terms, slope(2n - 1))
// @formula # A curve of height h glows as widely where it is steep.
// @formula glow(h, s) = 1 / (1 + 9000 (y - h)^2 / (1 + s^2))
// @formula parts = sum(n, 1, terms, glow(harmonic(2n - 1), 1))
// @formula under = y (series - y) > 0
// @formula sqrt(glow(series, rise)) + 0.3 tanh(parts) + 0.14 under

__constant__ int terms = 6;  // @range 1..24

__device__ float square(float a) { return a * a; }

__device__ float harmonic(float m, float u) {
    return 0.8f * sinf(m * u) / m;
}

__device__ float slope(float m, float u) {
    return 2.08f * cosf(m * u);
}

// A curve of height h glows as widely where it is steep.
__device__ float glow(float h, float s, float y) {
    return 1.0f / (1.0f + 9000.0f * square(y - h) / (1.0f + square(s)));
}

__device__ float field(float x, float y, float t) {
    float u = 2.6f * x - 0.6f * t;
    float series = 0.0f;
    for (int n = 1; n <= terms; ++n) {
        series += harmonic(2.0f * n - 1.0f, u);
    }
    float rise = 0.0f;
    for (int n = 1; n <= terms; ++n) {
        rise += slope(2.0f * n - 1.0f, u);
    }
    float parts = 0.0f;
    for (int n = 1; n <= terms; ++n) {
        parts += glow(harmonic(2.0f * n - 1.0f, u), 1.0f, y);
    }
    bool under = y * (series - y) > 0.0f;
    return sqrtf(glow(series, rise, y)) + 0.3f * tanhf(parts) +
            0.14f * float(under);
}
