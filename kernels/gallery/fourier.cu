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
// @formula # Light at a height d from a curve of slope s.
// @formula glow(d, s) = exp(-14 d^2) / (1 + 9000 d^2 / (1 + s^2))
// @formula parts = sum(n, 1, terms, glow(y - harmonic(2n - 1), 1))
// @formula under = y (series - y) > 0 ? 0.05 + 0.2|y| : 0
// @formula sqrt(glow(y - series, rise)) + 0.4 tanh(parts) + under

__constant__ int terms = 6;  // @range 1..24

__device__ float square(float a) { return a * a; }

__device__ float harmonic(float m, float u) {
    return 0.8f * sinf(m * u) / m;
}

__device__ float slope(float m, float u) {
    return 2.08f * cosf(m * u);
}

// Light at a height d from a curve of slope s.
__device__ float glow(float d, float s) {
    return expf(-14.0f * square(d)) /
            (1.0f + 9000.0f * square(d) / (1.0f + square(s)));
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
        parts += glow(y - harmonic(2.0f * n - 1.0f, u), 1.0f);
    }
    float under = y * (series - y) > 0.0f ? 0.05f + 0.2f * fabsf(y) :
            0.0f;
    return sqrtf(glow(y - series, rise)) + 0.4f * tanhf(parts) + under;
}
