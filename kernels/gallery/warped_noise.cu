// Noise whose own coordinates are pushed about by more noise.
// @title Warped noise
// @launch size=960x540
// @view colormap=magma range=0.1..0.85
__constant__ float scale = 1.6f;  // @range 0.3..6
__constant__ float warp = 3.5f;   // @range 0..8
__constant__ int octaves = 4;     // @range 1..8

__device__ float corner(int x, int y) {
    unsigned h = x * 0x9E3779B1u ^ y * 0x7FEB352Du;
    h = (h ^ h >> 15) * 0x2C1B3C6Du;
    return (h >> 8) / 16777216.0f;
}

__device__ float blend(float a, float b, float s) {
    return a + (b - a) * s * s * (3.0f - 2.0f * s);
}

__device__ float noise(float x, float y) {
    float sum = 0.0f, weight = 0.5f;
    for (int octave = 0; octave < octaves; ++octave) {
        int i = floorf(x), j = floorf(y);
        float below = blend(corner(i, j), corner(i + 1, j), x - i);
        float above = blend(corner(i, j + 1), corner(i + 1, j + 1), x - i);
        sum += weight * blend(below, above, y - j);
        // Each octave is twice as fine, and turned to hide
        // the lattice.
        float turned = 1.6f * x + 1.2f * y;
        y = 1.6f * y - 1.2f * x;
        x = turned;
        weight *= 0.5f;
    }
    return sum;
}

__device__ float field(float x, float y, float t) {
    float u = scale * x, v = scale * y;
    float push_u = noise(u + 0.12f * t, v + 7.0f);
    float push_v = noise(u - 3.0f, v - 0.09f * t);
    return noise(u + warp * push_u, v + warp * push_v);
}
