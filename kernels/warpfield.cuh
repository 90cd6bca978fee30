// Arithmetic on float2, float3 and float4, and the helpers that shading languages have: #include <warpfield.cuh>
#pragma once

#define WARPFIELD_INLINE __device__ __forceinline__

WARPFIELD_INLINE float clamp(float value, float low, float high) { return fminf(fmaxf(value, low), high); }
WARPFIELD_INLINE int clamp(int value, int low, int high) { return min(max(value, low), high); }
WARPFIELD_INLINE float lerp(float from, float to, float amount) { return from + amount * (to - from); }
WARPFIELD_INLINE float fract(float value) { return value - floorf(value); }

WARPFIELD_INLINE float smoothstep(float low, float high, float value) {
    float u = __saturatef((value - low) / (high - low));
    return u * u * (3.0f - 2.0f * u);
}

WARPFIELD_INLINE float2 make_float2(float all) { return {all, all}; }
WARPFIELD_INLINE float3 make_float3(float all) { return {all, all, all}; }
WARPFIELD_INLINE float4 make_float4(float all) { return {all, all, all, all}; }
WARPFIELD_INLINE float3 make_float3(float4 v) { return {v.x, v.y, v.z}; }
WARPFIELD_INLINE float4 make_float4(float3 v, float w = 0) { return {v.x, v.y, v.z, w}; }

WARPFIELD_INLINE float dot(float2 a, float2 b) { return a.x * b.x + a.y * b.y; }
WARPFIELD_INLINE float dot(float3 a, float3 b) { return a.x * b.x + a.y * b.y + a.z * b.z; }
WARPFIELD_INLINE float dot(float4 a, float4 b) { return a.x * b.x + a.y * b.y + a.z * b.z + a.w * b.w; }

WARPFIELD_INLINE float3 cross(float3 a, float3 b) {
    return {a.y * b.z - a.z * b.y, a.z * b.x - a.x * b.z, a.x * b.y - a.y * b.x};
}

// Each of these applies F to every component.
#define WARPFIELD_EACH_float2(F, with) {F(x, with), F(y, with)}
#define WARPFIELD_EACH_float3(F, with) {F(x, with), F(y, with), F(z, with)}
#define WARPFIELD_EACH_float4(F, with) {F(x, with), F(y, with), F(z, with), F(w, with)}
#define WARPFIELD_INFIX(c, op) a.c op b.c
#define WARPFIELD_CALL_1(c, function) function(a.c)
#define WARPFIELD_CALL_2(c, function) function(a.c, b.c)

#define WARPFIELD_OPERATOR(V, op)                                                                  \
    WARPFIELD_INLINE V operator op(V a, V b) { return WARPFIELD_EACH_##V(WARPFIELD_INFIX, op); }   \
    WARPFIELD_INLINE V operator op(V a, float b) { return a op make_##V(b); }                      \
    WARPFIELD_INLINE V operator op(float a, V b) { return make_##V(a) op b; }                      \
    WARPFIELD_INLINE V& operator op##=(V& a, V b) { return a = a op b; }                           \
    WARPFIELD_INLINE V& operator op##=(V& a, float b) { return a = a op b; }

#define WARPFIELD_VECTOR(V)                                                                                \
    WARPFIELD_OPERATOR(V, +)                                                                               \
    WARPFIELD_OPERATOR(V, -)                                                                               \
    WARPFIELD_OPERATOR(V, *)                                                                               \
    WARPFIELD_OPERATOR(V, /)                                                                               \
    WARPFIELD_INLINE V operator-(V a) { return a * -1.0f; }                                                \
    WARPFIELD_INLINE V fminf(V a, V b) { return WARPFIELD_EACH_##V(WARPFIELD_CALL_2, fminf); }             \
    WARPFIELD_INLINE V fmaxf(V a, V b) { return WARPFIELD_EACH_##V(WARPFIELD_CALL_2, fmaxf); }             \
    WARPFIELD_INLINE V fabs(V a) { return WARPFIELD_EACH_##V(WARPFIELD_CALL_1, fabsf); }                   \
    WARPFIELD_INLINE V floorf(V a) { return WARPFIELD_EACH_##V(WARPFIELD_CALL_1, floorf); }                \
    WARPFIELD_INLINE V fract(V a) { return a - floorf(a); }                                                \
    WARPFIELD_INLINE V clamp(V a, float low, float high) { return fminf(fmaxf(a, make_##V(low)), make_##V(high)); } \
    WARPFIELD_INLINE V lerp(V from, V to, float amount) { return from + amount * (to - from); }            \
    WARPFIELD_INLINE float length(V a) { return sqrtf(dot(a, a)); }                                        \
    WARPFIELD_INLINE V normalize(V a) { return a * rsqrtf(dot(a, a)); }                                    \
    WARPFIELD_INLINE V reflect(V incoming, V normal) { return incoming - 2.0f * dot(normal, incoming) * normal; }

WARPFIELD_VECTOR(float2)
WARPFIELD_VECTOR(float3)
WARPFIELD_VECTOR(float4)

// A colour in 0..1 as a pixel.
WARPFIELD_INLINE uchar4 to_pixel(float3 colour) {
    float3 level = clamp(colour, 0.0f, 1.0f) * 255.0f + 0.5f;
    return make_uchar4(level.x, level.y, level.z, 255);
}
