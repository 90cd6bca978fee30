// Stands in for the vector arithmetic of NVIDIA's samples, which much course code uses without shipping it.
#pragma once

// The samples' header has no `fract` or `to_pixel`, so a file may define its own. Those win over a template.
#ifndef WARPFIELD_INLINE
#define fract warpfield_fract
#define to_pixel warpfield_to_pixel
#include <warpfield.cuh>
#undef fract
#undef to_pixel
template <class V> WARPFIELD_INLINE auto fract(V v) -> decltype(warpfield_fract(v)) { return warpfield_fract(v); }
template <class = void> WARPFIELD_INLINE uchar4 to_pixel(float3 colour) { return warpfield_to_pixel(colour); }
#endif

// A file that compiles without one of these may have its own, so they are templates too.
#define WARPFIELD_SPARE template <class = void> WARPFIELD_INLINE

// The list of F for each component of a vector of 2, 3 or 4.
#define WARPFIELD_ALL_2(F, with) F(x, with), F(y, with)
#define WARPFIELD_ALL_3(F, with) WARPFIELD_ALL_2(F, with), F(z, with)
#define WARPFIELD_ALL_4(F, with) WARPFIELD_ALL_3(F, with), F(w, with)
#define WARPFIELD_SAME(c, T) a
#define WARPFIELD_CAST(c, T) static_cast<T>(a.c)
#define WARPFIELD_STEP(c, unused) smoothstep(low.c, high.c, a.c)

#define WARPFIELD_WHOLE_OPERATOR(V, T, N, op)                                                  \
    WARPFIELD_SPARE V operator op(V a, V b) { return {WARPFIELD_ALL_##N(WARPFIELD_INFIX, op)}; } \
    WARPFIELD_SPARE V operator op(V a, T b) { return a op make_##V(b); }                       \
    WARPFIELD_SPARE V operator op(T a, V b) { return make_##V(a) op b; }                       \
    WARPFIELD_SPARE void operator op##=(V& a, V b) { a = a op b; }                             \
    WARPFIELD_SPARE void operator op##=(V& a, T b) { a = a op b; }

#define WARPFIELD_WHOLE_VECTOR(V, T, N)                                                     \
    WARPFIELD_SPARE V make_##V(T a) { return {WARPFIELD_ALL_##N(WARPFIELD_SAME, T)}; }      \
    WARPFIELD_WHOLE_OPERATOR(V, T, N, +)                                                    \
    WARPFIELD_WHOLE_OPERATOR(V, T, N, -)                                                    \
    WARPFIELD_WHOLE_OPERATOR(V, T, N, *)                                                    \
    WARPFIELD_SPARE V min(V a, V b) { return {WARPFIELD_ALL_##N(WARPFIELD_CALL_2, min)}; }  \
    WARPFIELD_SPARE V max(V a, V b) { return {WARPFIELD_ALL_##N(WARPFIELD_CALL_2, max)}; }  \
    WARPFIELD_SPARE V clamp(V a, V low, V high) { return max(low, min(a, high)); }          \
    WARPFIELD_SPARE V clamp(V a, T low, T high) { return clamp(a, make_##V(low), make_##V(high)); } \
    WARPFIELD_SPARE T dot(V a, V b) {                                                       \
        const T products[]{WARPFIELD_ALL_##N(WARPFIELD_INFIX, *)};                          \
        T sum = 0;                                                                          \
        for (const T product : products) sum += product;                                    \
        return sum;                                                                         \
    }

#define WARPFIELD_CONVERSION(V, T, N, From) \
    WARPFIELD_SPARE V make_##V(From a) { return {WARPFIELD_ALL_##N(WARPFIELD_CAST, T)}; }

#define WARPFIELD_VECTORS(N)                                                                                       \
    WARPFIELD_WHOLE_VECTOR(int##N, int, N)                                                                         \
    WARPFIELD_WHOLE_VECTOR(uint##N, unsigned, N)                                                                   \
    WARPFIELD_CONVERSION(float##N, float, N, int##N)                                                               \
    WARPFIELD_CONVERSION(float##N, float, N, uint##N)                                                              \
    WARPFIELD_CONVERSION(int##N, int, N, float##N)                                                                 \
    WARPFIELD_CONVERSION(int##N, int, N, uint##N)                                                                  \
    WARPFIELD_CONVERSION(uint##N, unsigned, N, int##N)                                                             \
    WARPFIELD_SPARE int##N operator-(int##N a) { return 0 - a; }                                                   \
    WARPFIELD_SPARE int##N abs(int##N a) { return max(a, -a); }                                                    \
    WARPFIELD_SPARE float##N fracf(float##N a) { return a - floorf(a); }                                           \
    WARPFIELD_SPARE float##N fmodf(float##N a, float##N b) { return {WARPFIELD_ALL_##N(WARPFIELD_CALL_2, fmodf)}; } \
    WARPFIELD_SPARE float##N clamp(float##N a, float##N low, float##N high) { return fmaxf(low, fminf(a, high)); } \
    WARPFIELD_SPARE float##N smoothstep(float##N low, float##N high, float##N a) {                                 \
        return {WARPFIELD_ALL_##N(WARPFIELD_STEP, float)};                                                         \
    }

WARPFIELD_VECTORS(2)
WARPFIELD_VECTORS(3)
WARPFIELD_VECTORS(4)

#define WARPFIELD_RESIZING(name, T)                                                  \
    WARPFIELD_SPARE name##2 make_##name##2(name##3 a) { return {a.x, a.y}; }         \
    WARPFIELD_SPARE name##3 make_##name##3(name##2 a, T z = 0) { return {a.x, a.y, z}; } \
    WARPFIELD_SPARE name##3 make_##name##3(name##4 a) { return {a.x, a.y, a.z}; }    \
    WARPFIELD_SPARE name##4 make_##name##4(name##3 a, T w = 0) { return {a.x, a.y, a.z, w}; }

WARPFIELD_RESIZING(float, float)
WARPFIELD_RESIZING(int, int)
WARPFIELD_RESIZING(uint, unsigned)

WARPFIELD_SPARE float fracf(float a) { return a - floorf(a); }
WARPFIELD_SPARE unsigned clamp(unsigned a, unsigned low, unsigned high) { return max(low, min(a, high)); }
