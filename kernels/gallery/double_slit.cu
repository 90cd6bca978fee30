// A wave meets a wall with two slits, and leaves as a fan of
// rays. Crests and troughs are both drawn bright.
// @title Double slit
// @launch size=960x540
// @view colormap=inferno range=0..1
// @formula wavelength = 0.13 [0.05..0.3]
// @formula gap = 0.52 [0.1..1.2]
// @formula slit = 0.08 [0.02..0.2]  # The width of each.
// @formula wall = -1.2 [-1.6..0]
// @formula wave(d) = cos(2 pi (d / wavelength - fract(t)))
// @formula # Huygens: each point of a slit sends out a ring.
// @formula ring(d) = 0.14 wave(d) / sqrt(d + 0.03)
// @formula from(s) = sum(n, -1, 1, ring(dist(wall, s + n slit / 3)))
// @formula beyond = from(gap / 2) + from(-gap / 2)
// @formula solid = |x - wall| < 0.015 && ||y| - gap / 2| > slit / 2
// @formula solid ? 1 : |x < wall ? 0.6 wave(x - wall) : beyond|

__constant__ float wavelength = 0.13f;  // @range 0.05..0.3
__constant__ float gap = 0.52f;  // @range 0.1..1.2
__constant__ float slit = 0.08f;  // @range 0.02..0.2 The width of each.
__constant__ float wall = -1.2f;  // @range -1.6..0

__device__ float dist(float2 a, float2 b) {
    float dx = a.x - b.x, dy = a.y - b.y;
    return sqrtf(dx * dx + dy * dy);
}

__device__ float fract(float a) { return a - floorf(a); }

__device__ float wave(float d, float t) {
    const float pi = 3.14159265f;
    return cosf(2.0f * pi * (d / wavelength - fract(t)));
}

// Huygens: each point of a slit sends out a ring.
__device__ float ring(float d, float t) {
    return 0.14f * wave(d, t) / sqrtf(d + 0.03f);
}

__device__ float from(float s, float t, float2 here) {
    float total = 0.0f;
    for (int n = -1; n <= 1; ++n) {
        total += ring(dist(make_float2(wall, s + n * slit / 3.0f),
                here), t);
    }
    return total;
}

__device__ float field(float x, float y, float t) {
    float2 here = make_float2(x, y);
    float beyond = from(gap / 2.0f, t, here) +
            from(-gap / 2.0f, t, here);
    bool solid = fabsf(x - wall) < 0.015f &&
            fabsf(fabsf(y) - gap / 2.0f) > slit / 2.0f;
    return solid ? 1.0f :
            fabsf(x < wall ? 0.6f * wave(x - wall, t) : beyond);
}
