#include "reader/formula/vocabulary.hpp"

#include <algorithm>
#include <array>
#include <string>
#include <utility>

namespace wf::reader {
namespace {

constexpr auto variable_table = std::to_array<FormulaVariable>({
    {"x", "Across, 0 at the centre. The shorter side spans -1 to 1."},
    {"y", "Up, 0 at the centre."},
    {"t", "Seconds."},
    {"r", "Distance from the centre."},
    {"theta", "Angle from the x axis, -pi to pi."},
    {"px", "The pixel's column, from the left."},
    {"py", "The pixel's row, from the top."},
    {"width", "The picture's width in pixels."},
    {"height", "The picture's height in pixels."},
    {"mouse_x", "The pointer, in the units of x."},
    {"mouse_y", "The pointer, in the units of y."},
    {"pi", "3.14159..."},
    {"e", "2.71828..."},
});

constexpr auto function_table = std::to_array<FormulaFunction>({
    {"sin", "a", "sinf"},
    {"cos", "a", "cosf"},
    {"tan", "a", "tanf"},
    {"asin", "a", "asinf"},
    {"acos", "a", "acosf"},
    {"atan", "a", "atanf"},
    {"atan2", "y, x", "atan2f"},
    {"sinh", "a", "sinhf"},
    {"cosh", "a", "coshf"},
    {"tanh", "a", "tanhf"},
    {"sinc", "a", "sinc", "__device__ float sinc(float a) { return fabsf(a) < 0.01f ? 1.0f : sinf(a) / a; }"},
    {"exp", "a", "expf"},
    {"exp2", "a", "exp2f"},
    {"log", "a", "logf"},
    {"log2", "a", "log2f"},
    {"log10", "a", "log10f"},
    {"sqrt", "a", "sqrtf"},
    {"cbrt", "a", "cbrtf"},
    {"square", "a", "square", "__device__ float square(float a) { return a * a; }"},
    {"cube", "a", "cube", "__device__ float cube(float a) { return a * a * a; }"},
    {"pow", "a, b", "power",
     "// With fast maths, powf gives NaN for every negative base.\n"
     "__device__ float power(float a, float b) {\n"
     "    if (b == 0.0f) return 1.0f;\n"
     "    if (b != floorf(b)) return powf(a, b);\n"
     "    float size = powf(fabsf(a), b);\n"
     "    return b == 2.0f * floorf(0.5f * b) ? size : copysignf(size, a);\n"
     "}"},
    {"hypot", "a, b", "hypotf"},
    {"abs", "a", "fabsf"},
    {"sign", "a", "sign", "__device__ float sign(float a) { return (a > 0.0f) - (a < 0.0f); }"},
    {"floor", "a", "floorf"},
    {"ceil", "a", "ceilf"},
    {"round", "a", "roundf"},
    {"trunc", "a", "truncf"},
    {"fract", "a", "fract", "__device__ float fract(float a) { return a - floorf(a); }"},
    {"mod", "a, b", "mod", "__device__ float mod(float a, float b) { return a - b * floorf(a / b); }"},
    {"fmod", "a, b", "fmodf"},
    {"min", "a, b", "fminf"},
    {"max", "a, b", "fmaxf"},
    {"clamp", "a, low, high", "clamp",
     "__device__ float clamp(float a, float low, float high) { return fminf(fmaxf(a, low), high); }"},
    {"mix", "a, b, blend", "mix",
     "__device__ float mix(float a, float b, float blend) { return a + blend * (b - a); }"},
    {"step", "edge, a", "step", "__device__ float step(float edge, float a) { return a < edge ? 0.0f : 1.0f; }"},
    {"smoothstep", "low, high, a", "smoothstep",
     "__device__ float smoothstep(float low, float high, float a) {\n"
     "    float s = __saturatef((a - low) / (high - low));\n"
     "    return s * s * (3.0f - 2.0f * s);\n"
     "}"},
    {"rgb", "red, green, blue", "make_float3", {}, true},
});

constexpr auto other_spellings = std::to_array<std::pair<std::string_view, std::string_view>>({
    {"ln", "log"},
    {"arcsin", "asin"},
    {"arccos", "acos"},
    {"arctan", "atan"},
    {"arctan2", "atan2"},
    {"fabs", "abs"},
    {"sgn", "sign"},
    {"frac", "fract"},
    {"fmin", "min"},
    {"fmax", "max"},
    {"lerp", "mix"},
});

constexpr std::string_view taken_names =
    " alignas alignof and and_eq asm auto bitand bitor bool break case catch char class compl concept const consteval"
    " constexpr constinit continue decltype default delete do double else enum explicit export extern false float for"
    " friend goto if inline int long mutable namespace new noexcept not not_eq nullptr operator or or_eq private"
    " protected public register requires return short signed sizeof static struct switch template this throw true try"
    " typedef typeid typename typeof union unsigned using virtual void volatile while xor xor_eq"
    " clock64 llrint llround nearbyint nextafter sincospi"
    " acosh all any asinh assert atanh ballot blockDim blockIdx brev clock clz copysign cospi dim3 erf erfc erfcx "
    "erfinv"
    " exp10 expm1 fdim ffs field fma free frexp gridDim half ilogb isfinite isinf isnan j0 j1 jn labs ldexp lgamma "
    "llabs"
    " log1p logb lrint lround main malloc memcpy memset modf mul24 mulhi nan norm norm3d norm4d normcdf NULL popc power"
    " printf rcbrt remainder remquo rhypot rint rnorm rsqrt saturate scalbn signbit sincos sinpi size_t std tgamma"
    " threadIdx trap uint umax umin warpSize wf y0 y1 yn"
    " char2 char3 char4 double2 double3 double4 float2 float3 float4 int1 int2 int3 int4 long2 short2 uchar3 uchar4 ";

const FormulaFunction* function_spelled(std::string_view name) {
    for (const auto& [other, usual] : other_spellings) {
        if (name == other) name = usual;
    }
    const auto found = std::ranges::find(function_table, name, &FormulaFunction::name);
    return found == function_table.end() ? nullptr : &*found;
}

}  // namespace

int FormulaFunction::arity() const { return 1 + static_cast<int>(std::ranges::count(parameters, ',')); }

std::span<const FormulaVariable> formula_variables() { return variable_table; }
std::span<const FormulaFunction> formula_functions() { return function_table; }

const FormulaFunction* find_formula_function(std::string_view name) {
    if (const FormulaFunction* function = function_spelled(name)) return function;
    if (name.starts_with("__")) name.remove_prefix(2);
    return name.ends_with('f') ? function_spelled(name.substr(0, name.size() - 1)) : nullptr;
}

bool is_taken_name(std::string_view name) {
    const auto listed = [](std::string_view word) {
        return taken_names.find(' ' + std::string(word) + ' ') != std::string_view::npos;
    };
    return listed(name) || (name.ends_with('f') && listed(name.substr(0, name.size() - 1))) || name.starts_with('_') ||
           name.starts_with("make_") || name.starts_with("atomic") || name.starts_with("cuda") ||
           find_formula_function(name) != nullptr;
}

}  // namespace wf::reader
