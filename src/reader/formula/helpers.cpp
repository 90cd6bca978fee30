#include "reader/formula/helpers.hpp"

#include <algorithm>
#include <array>

namespace wf::reader {
namespace {

// A saved formula is known by its code, so a change to any token here turns saved formulas into plain fields.
constexpr auto helper_table = std::to_array<FormulaHelper>({
    {"sinc", "__device__ float sinc(float a) { return fabsf(a) < 0.01f ? 1.0f : sinf(a) / a; }"},
    {"square", "__device__ float square(float a) { return a * a; }"},
    {"cube", "__device__ float cube(float a) { return a * a * a; }"},
    {"power", R"(// With fast maths, powf gives NaN for every negative base.
__device__ float power(float a, float b) {
    if (b == 0.0f) return 1.0f;
    if (b != floorf(b)) return powf(a, b);
    float size = powf(fabsf(a), b);
    return b == 2.0f * floorf(0.5f * b) ? size : copysignf(size, a);
})"},
    {"sign", "__device__ float sign(float a) { return (a > 0.0f) - (a < 0.0f); }"},
    {"fract", "__device__ float fract(float a) { return a - floorf(a); }"},
    {"mod", "__device__ float mod(float a, float b) { return a - b * floorf(a / b); }"},
    {"clamp", R"(__device__ float clamp(float a, float low, float high) {
    return fminf(fmaxf(a, low), high);
})"},
    {"mix", R"(__device__ float mix(float a, float b, float blend) {
    return a + blend * (b - a);
})"},
    {"step", R"(__device__ float step(float edge, float a) {
    return a < edge ? 0.0f : 1.0f;
})"},
    {"smoothstep", R"(__device__ float smoothstep(float low, float high, float a) {
    float s = __saturatef((a - low) / (high - low));
    return s * s * (3.0f - 2.0f * s);
})"},
    {"hsv", R"(// Each channel is full for a third of the hues, and dark for a third.
__device__ float3 hsv(float hue, float saturation, float value) {
    float h = 6.0f * (hue - floorf(hue));
    float red = __saturatef(fabsf(h - 3.0f) - 1.0f);
    float green = __saturatef(2.0f - fabsf(h - 2.0f));
    float blue = __saturatef(2.0f - fabsf(h - 4.0f));
    float vivid = value * __saturatef(saturation);
    float grey = value - vivid;
    return make_float3(grey + vivid * red, grey + vivid * green,
                       grey + vivid * blue);
})"},

    {"operator/+", R"(__device__ float2 operator+(float2 a, float2 b) {
    return make_float2(a.x + b.x, a.y + b.y);
})"},
    {"operator/-", R"(__device__ float2 operator-(float2 a, float2 b) {
    return make_float2(a.x - b.x, a.y - b.y);
})"},
    {"operator/negation", "__device__ float2 operator-(float2 a) { return make_float2(-a.x, -a.y); }"},
    {"operator/number*", R"(__device__ float2 operator*(float s, float2 a) {
    return make_float2(s * a.x, s * a.y);
})"},
    {"operator/*", R"(__device__ float2 operator*(float2 a, float s) {
    return make_float2(a.x * s, a.y * s);
})"},
    {"operator//", R"(__device__ float2 operator/(float2 a, float s) {
    return make_float2(a.x / s, a.y / s);
})"},
    {"dot", "__device__ float dot(float2 a, float2 b) { return a.x * b.x + a.y * b.y; }"},
    {"dist", R"(__device__ float dist(float2 a, float2 b) {
    float dx = a.x - b.x, dy = a.y - b.y;
    return sqrtf(dx * dx + dy * dy);
})"},
    {"length/2", "__device__ float length(float2 p) { return sqrtf(p.x * p.x + p.y * p.y); }"},
    {"length/3", R"(__device__ float length(float3 p) {
    return sqrtf(p.x * p.x + p.y * p.y + p.z * p.z);
})"},

    {"noise_slope", R"(// Each corner of the lattice has a slope, hashed from its indices so
// that every thread finds the same one. This is the slope's height at
// (dx, dy, dz) from the corner, weighed by how near the corner is.
__device__ float noise_slope(int i, int j, int k,
                             float dx, float dy, float dz) {
    unsigned h = i * 0x9E3779B1u + j * 0x85EBCA77u + k * 0xC2B2AE3Du;
    h = (h ^ h >> 15 ^ 0x68E31DA4u) * 0x2C1B3C6Du;
    h = (h ^ h >> 13) * 0x297A2D39u;
    float height = (int(h >> 24) - 127.5f) * dx +
                   (int(h >> 16 & 255) - 127.5f) * dy +
                   (int(h >> 8 & 255) - 127.5f) * dz;
    auto nearness = [](float d) {
        float s = 1.0f - fabsf(d);
        return s * s * s * (s * (6.0f * s - 15.0f) + 10.0f);
    };
    return height * (1.0f / 90.0f) *
           nearness(dx) * nearness(dy) * nearness(dz);
})"},
    {"noise/2", R"(__device__ float noise(float2 p) {
    int i = floorf(p.x), j = floorf(p.y);
    float total = 0.0f;
    for (int corner = 0; corner < 4; ++corner) {
        int a = i + corner % 2, b = j + corner / 2;
        total += noise_slope(a, b, 0, p.x - a, p.y - b, 0.0f);
    }
    return fminf(fmaxf(total, -1.0f), 1.0f);
})",
     "noise_slope"},
    {"noise/3", R"(__device__ float noise(float3 p) {
    int i = floorf(p.x), j = floorf(p.y), k = floorf(p.z);
    float total = 0.0f;
    for (int corner = 0; corner < 8; ++corner) {
        int a = i + corner % 2, b = j + corner / 2 % 2, c = k + corner / 4;
        total += noise_slope(a, b, c, p.x - a, p.y - b, p.z - c);
    }
    return fminf(fmaxf(total, -1.0f), 1.0f);
})",
     "noise_slope"},
    {"fbm/2", R"(// Each layer is twice as fine and half as high as the one before, and
// is turned and moved to hide the lattice.
__device__ float fbm(float2 p) {
    float total = 0.0f, weight = 0.75f;
    for (int layer = 0; layer < 5; ++layer) {
        total += weight * noise(p);
        p = make_float2(1.6f * p.x + 1.2f * p.y + 0.37f,
                        1.6f * p.y - 1.2f * p.x + 0.71f);
        weight *= 0.5f;
    }
    return fminf(fmaxf(total, -1.0f), 1.0f);
})",
     "noise/2"},
    {"fbm/3", R"(// Each layer is twice as fine and half as high as the one before, and
// is turned and moved to hide the lattice.
__device__ float fbm(float3 p) {
    float total = 0.0f, weight = 0.75f;
    for (int layer = 0; layer < 5; ++layer) {
        total += weight * noise(p);
        p = make_float3(1.6f * p.x + 1.2f * p.y + 0.37f,
                        1.6f * p.y - 1.2f * p.x + 0.71f,
                        2.0f * p.z + 0.53f);
        weight *= 0.5f;
    }
    return fminf(fmaxf(total, -1.0f), 1.0f);
})",
     "noise/3"},
});

}  // namespace

const FormulaHelper* find_formula_helper(std::string_view name) {
    const auto found = std::ranges::find(helper_table, name, &FormulaHelper::name);
    return found == helper_table.end() ? nullptr : &*found;
}

}  // namespace wf::reader
