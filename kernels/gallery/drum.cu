// Four modes of a round drum. Each is a Bessel function with
// a zero at the rim, and has its own pitch.
// @title Drum
// @launch size=640x640
// @view mode=3d colormap=balance range=-1..1
// @formula dome = 0 [0..1]
// @formula rings = 0.7 [0..1]
// @formula halves = 0.7 [0..1]
// @formula quarters = 0.5 [0..1]
// @formula j2(u) = 2 j1(u) / max(u, 1e-6) - j0(u)
// @formula swing(k) = cos(0.3 k t)
// @formula a = j0(2.405r) swing(2.405)
// @formula b = j0(8.654r) swing(8.654)
// @formula c = j1(7.016r) cos(theta) swing(7.016)
// @formula d = j2(8.417r) sin(2 theta) swing(8.417)
// @formula r < 1 ? dome a + rings b + halves c + quarters d : 0

__constant__ float dome = 0.0f;  // @range 0..1
__constant__ float rings = 0.7f;  // @range 0..1
__constant__ float halves = 0.7f;  // @range 0..1
__constant__ float quarters = 0.5f;  // @range 0..1

__device__ float swing(float k, float t) {
    return cosf(0.3f * k * t);
}

__device__ float j2(float u) {
    return 2.0f * j1f(u) / fmaxf(u, 1e-06f) - j0f(u);
}

__device__ float field(float x, float y, float t) {
    float r = sqrtf(x * x + y * y);
    float theta = atan2f(y, x);
    float a = j0f(2.405f * r) * swing(2.405f, t);
    float b = j0f(8.654f * r) * swing(8.654f, t);
    float c = j1f(7.016f * r) * cosf(theta) * swing(7.016f, t);
    float d = j2(8.417f * r) * sinf(2.0f * theta) * swing(8.417f, t);
    return r < 1.0f ? dome * a + rings * b + halves * c + quarters * d :
            0.0f;
}
