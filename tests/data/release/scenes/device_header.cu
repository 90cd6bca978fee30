// Calls every function of <warpfield.cuh>. It prints each wrong value's line, and then how many were right.
// @launch size=1x1 block=1 grid=1
#include <warpfield.cuh>

__device__ float gap(float a, float b) { return fabsf(a - b); }
__device__ float gap(float2 a, float2 b) { return gap(a.x, b.x) + gap(a.y, b.y); }
__device__ float gap(float3 a, float3 b) { return gap(a.x, b.x) + gap(a.y, b.y) + gap(a.z, b.z); }
__device__ float gap(float4 a, float4 b) { return gap(a.x, b.x) + gap(a.y, b.y) + gap(a.z, b.z) + gap(a.w, b.w); }

#define EXPECT(actual, expected) gap(actual, expected) < 1e-4f ? ++right : printf("line %d is wrong\n", __LINE__)

// A vector with `odd` in x and z, and `even` in y and w.
template <typename V>
__device__ V pair(float odd, float even) {
    V v;
    for (int i = 0; i < sizeof(V) / sizeof(float); ++i) (&v.x)[i] = i % 2 == 0 ? odd : even;
    return v;
}

// `dot_ab` and `dot_aa` are what differs between two, three and four components.
template <typename V>
__device__ void try_vector(int& right, float dot_ab, float dot_aa) {
    const V a = pair<V>(3, -4), b = pair<V>(2, 8);
    V c = a;
    EXPECT(a + b, pair<V>(5, 4));
    EXPECT(a - b, pair<V>(1, -12));
    EXPECT(a * b, pair<V>(6, -32));
    EXPECT(a / b, pair<V>(1.5f, -0.5f));
    EXPECT(a + 2.0f, pair<V>(5, -2));
    EXPECT(a - 2.0f, pair<V>(1, -6));
    EXPECT(a * 2.0f, pair<V>(6, -8));
    EXPECT(a / 2.0f, pair<V>(1.5f, -2));
    EXPECT(12.0f + a, pair<V>(15, 8));
    EXPECT(12.0f - a, pair<V>(9, 16));
    EXPECT(12.0f * a, pair<V>(36, -48));
    EXPECT(12.0f / a, pair<V>(4, -3));
    EXPECT(c += b, pair<V>(5, 4));
    EXPECT(c *= b, pair<V>(10, 32));
    EXPECT(c -= b, pair<V>(8, 24));
    EXPECT(c /= b, pair<V>(4, 3));
    EXPECT(c += 2.0f, pair<V>(6, 5));
    EXPECT(c *= 2.0f, pair<V>(12, 10));
    EXPECT(c -= 2.0f, pair<V>(10, 8));
    EXPECT(c /= 2.0f, pair<V>(5, 4));
    EXPECT(-a, pair<V>(-3, 4));
    EXPECT(fminf(a, b), pair<V>(2, -4));
    EXPECT(fmaxf(a, b), pair<V>(3, 8));
    EXPECT(fabs(a), pair<V>(3, 4));
    EXPECT(floorf(pair<V>(1.5f, -0.25f)), pair<V>(1, -1));
    EXPECT(fract(pair<V>(1.5f, -0.25f)), pair<V>(0.5f, 0.75f));
    EXPECT(clamp(a, -1.0f, 2.0f), pair<V>(2, -1));
    EXPECT(lerp(a, b, 0.25f), pair<V>(2.75f, -1));
    EXPECT(dot(a, b), dot_ab);
    EXPECT(length(a), sqrtf(dot_aa));
    EXPECT(normalize(a), pair<V>(3 / sqrtf(dot_aa), -4 / sqrtf(dot_aa)));
    EXPECT(reflect(a, b), pair<V>(3 - 4 * dot_ab, -4 - 16 * dot_ab));
}

__global__ void try_all(uchar4* out) {
    int right = 0;
    try_vector<float2>(right, -26, 25);
    try_vector<float3>(right, -20, 34);
    try_vector<float4>(right, -52, 50);
    EXPECT(clamp(2.5f, 0.0f, 1.5f), 1.5f);
    EXPECT(clamp(9, 0, 7) / 2, 3);
    EXPECT(lerp(2.0f, 6.0f, 0.25f), 3);
    EXPECT(fract(-0.25f), 0.75f);
    EXPECT(smoothstep(0.0f, 4.0f, 1.0f), 0.15625f);
    EXPECT(make_float2(2.0f), make_float2(2, 2));
    EXPECT(make_float3(2.0f), make_float3(2, 2, 2));
    EXPECT(make_float4(2.0f), make_float4(2, 2, 2, 2));
    EXPECT(make_float3(make_float4(1, 2, 3, 4)), make_float3(1, 2, 3));
    EXPECT(make_float4(make_float3(1, 2, 3)), make_float4(1, 2, 3, 0));
    EXPECT(make_float4(make_float3(1, 2, 3), 4), make_float4(1, 2, 3, 4));
    EXPECT(cross(make_float3(1, 2, 3), make_float3(4, 5, 6)), make_float3(-3, 6, -3));
    const uchar4 pixel = to_pixel(make_float3(2, 0.5f, -1));
    EXPECT(make_float4(pixel.x, pixel.y, pixel.z, pixel.w), make_float4(255, 128, 0, 255));
    out[0] = pixel;
    printf("%d right\n", right);
}
