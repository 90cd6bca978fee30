// Drag the two sources, and watch the calm lines between them
// follow.
// @title Two sources
// @view colormap=ocean range=-1..1
// @formula a = (-0.45, -0.15)
// @formula b = (0.4, 0.2)
// @formula k = 32 [0..80]
// @formula lag = 0 [0..2 pi]  # How far b is behind a.
// @formula wave(d, phase) = sin(k d - 5t + phase) / sqrt(2 + 4d)
// @formula wave(dist(a), 0) + wave(dist(b), lag)

__constant__ float2 a = {-0.45f, -0.15f};  // @point
__constant__ float2 b = {0.4f, 0.2f};  // @point
__constant__ float k = 32.0f;  // @range 0..80
__constant__ float lag = 0.0f;  // @range 0..6.283185 How far b is behind a.

__device__ float dist(float2 a, float2 b) {
    float dx = a.x - b.x, dy = a.y - b.y;
    return sqrtf(dx * dx + dy * dy);
}

__device__ float wave(float d, float phase, float t) {
    return sinf(k * d - 5.0f * t + phase) / sqrtf(2.0f + 4.0f * d);
}

__device__ float field(float x, float y, float t) {
    float2 here = make_float2(x, y);
    return wave(dist(a, here), 0.0f, t) + wave(dist(b, here), lag, t);
}
