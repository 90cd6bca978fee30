// Four modes of a round drum. Each is a Bessel function with
// a zero at the rim, and has its own pitch.
// @title Drum
// @launch size=640x640
// @view mode=3d colormap=ocean range=-1..1 height=1.3
// @formula dome = 0 [0..1]
// @formula rings = 0.8 [0..1]
// @formula halves = 0.5 [0..1]
// @formula sixths = 0.9 [0..1]
// @formula j2(u) = 2 j1(u) / u - j0(u)
// @formula j3(u) = u < 0.1 ? u^3 / 48 : 4 j2(u) / u - j1(u)
// @formula swing(k) = cos(0.3 k t)
// @formula s = r / 0.9  # 1 at the rim.
// @formula a = j0(2.405s) swing(2.405)
// @formula b = j0(8.654s) swing(8.654)
// @formula c = 1.7 j1(7.016s) cos(theta) swing(7.016)
// @formula d = 2.3 j3(9.761s) sin(3 theta) swing(9.761)
// @formula skin = dome a + rings b + halves c + sixths d
// @formula s < 1 ? 0.7 skin : -smoothstep(1, 1.07, s)

__constant__ float dome = 0.0f;  // @range 0..1
__constant__ float rings = 0.8f;  // @range 0..1
__constant__ float halves = 0.5f;  // @range 0..1
__constant__ float sixths = 0.9f;  // @range 0..1

__device__ float cube(float a) { return a * a * a; }

__device__ float smoothstep(float low, float high, float a) {
    float s = __saturatef((a - low) / (high - low));
    return s * s * (3.0f - 2.0f * s);
}

__device__ float swing(float k, float t) {
    return cosf(0.3f * k * t);
}

__device__ float j2(float u) {
    return 2.0f * j1f(u) / u - j0f(u);
}

__device__ float j3(float u) {
    return u < 0.1f ? cube(u) / 48.0f : 4.0f * j2(u) / u - j1f(u);
}

__device__ float field(float x, float y, float t) {
    float r = sqrtf(x * x + y * y);
    float theta = atan2f(y, x);
    // 1 at the rim.
    float s = r / 0.9f;
    float a = j0f(2.405f * s) * swing(2.405f, t);
    float b = j0f(8.654f * s) * swing(8.654f, t);
    float c = 1.7f * j1f(7.016f * s) * cosf(theta) * swing(7.016f, t);
    float d = 2.3f * j3(9.761f * s) * sinf(3.0f * theta) *
            swing(9.761f, t);
    float skin = dome * a + rings * b + halves * c + sixths * d;
    return s < 1.0f ? 0.7f * skin : -smoothstep(1.0f, 1.07f, s);
}
