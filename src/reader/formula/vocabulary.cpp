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
    {"threadIdx.x", "The thread's column within its block."},
    {"threadIdx.y", "The thread's row within its block."},
    {"blockIdx.x", "The block's column within the grid."},
    {"blockIdx.y", "The block's row within the grid."},
    {"blockDim.x", "A block's width in threads."},
    {"blockDim.y", "A block's height in threads."},
    {"gridDim.x", "The grid's width in blocks."},
    {"gridDim.y", "The grid's height in blocks."},
});

using Form = FormulaFunction::Form;

constexpr auto function_table = std::to_array<FormulaFunction>({
    {"sin", "a", "The sine of an angle in radians.", "sinf"},
    {"cos", "a", "The cosine of an angle in radians.", "cosf"},
    {"tan", "a", "The tangent of an angle in radians.", "tanf"},
    {"asin", "a", "The angle whose sine is a.", "asinf"},
    {"acos", "a", "The angle whose cosine is a.", "acosf"},
    {"atan", "a", "The angle whose tangent is a.", "atanf"},
    {"atan2", "y, x", "The angle of the point (x, y), -pi to pi.", "atan2f"},
    {"sinh", "a", "The hyperbolic sine.", "sinhf"},
    {"cosh", "a", "The hyperbolic cosine.", "coshf"},
    {"tanh", "a", "A smooth step from -1 to 1.", "tanhf"},
    {"sinc", "a", "sin(a) / a, and 1 at 0.", "sinc"},
    {"exp", "a", "e to the power a.", "expf"},
    {"exp2", "a", "2 to the power a.", "exp2f"},
    {"log", "a", "The natural logarithm.", "logf"},
    {"log2", "a", "The logarithm to base 2.", "log2f"},
    {"log10", "a", "The logarithm to base 10.", "log10f"},
    {"sqrt", "a", "The square root.", "sqrtf"},
    {"cbrt", "a", "The cube root.", "cbrtf"},
    {"square", "a", "a times a.", "square"},
    {"cube", "a", "a times a times a.", "cube"},
    {"pow", "a, b", "a to the power b, as a^b is.", "power"},
    {"hypot", "a, b", "The square root of a^2 + b^2.", "hypotf"},
    {"abs", "a", "a without its sign, as |a| is.", "fabsf"},
    {"sign", "a", "-1, 0 or 1.", "sign"},
    {"floor", "a", "Rounds down.", "floorf"},
    {"ceil", "a", "Rounds up.", "ceilf"},
    {"round", "a", "The nearest whole number.", "roundf"},
    {"trunc", "a", "Rounds towards 0.", "truncf"},
    {"fract", "a", "a - floor(a): it climbs from 0 to 1, again and again.", "fract"},
    {"mod", "a, b", "The remainder of a / b, with the sign of b.", "mod"},
    {"fmod", "a, b", "The remainder of a / b, with the sign of a.", "fmodf"},
    {"min", "a, b", "The smaller of the two.", "fminf"},
    {"max", "a, b", "The larger of the two.", "fmaxf"},
    {"clamp", "a, low, high", "a, held between low and high.", "clamp"},
    {"mix", "a, b, blend", "a where blend is 0, and b where it is 1.", "mix"},
    {"step", "edge, a", "0 where a is below the edge, and else 1.", "step"},
    {"smoothstep", "low, high, a", "Rises smoothly from 0 to 1 as a goes from low to high.", "smoothstep"},
    {"rgb", "red, green, blue", "A colour. Each part is in 0..1.", "make_float3", Form::colour},
    {"hsv", "hue, saturation, value", "A colour. The hue goes once round the rainbow in 0..1.", "hsv", Form::colour,
     true},
    {"dist", "p", "The pixel's distance from the point p. dist(p, q) is between two points.", "dist", Form::points,
     true},
    {"length", "p", "The length of a point, or of two or three numbers.", "length", Form::coordinates, true},
    {"dot", "p, q", "p.x q.x + p.y q.y, for two points.", "dot", Form::points, true},
    {"noise", "x, y", "Smooth random hills in -1..1, about 1 apart. A third number can be time.", "noise",
     Form::coordinates, true},
    {"fbm", "x, y", "Five layers of ever finer noise, like clouds. A third number can be time.", "fbm",
     Form::coordinates, true},
    {"j0", "a", "The Bessel function of order 0: the rings of a drum.", "j0f", Form::numbers, true},
    {"j1", "a", "The Bessel function of order 1.", "j1f", Form::numbers, true},
    {"erf", "a", "The error function: a bell curve's integral, -1 to 1.", "erff", Form::numbers, true},
    {"sum", "n, first, last, term", "Adds the term for each whole n from first to last.", "", Form::sum, true},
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
    " field_alone field_colour field_height field_kernel field_level paint_field"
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

bool is_formula_variable(std::string_view name) {
    return std::ranges::count(variable_table, name, &FormulaVariable::name) > 0;
}

bool is_taken_name(std::string_view name) {
    const FormulaFunction* const function = find_formula_function(name);
    const auto listed = [](std::string_view word) {
        return taken_names.find(' ' + std::string(word) + ' ') != std::string_view::npos;
    };
    return listed(name) || (name.ends_with('f') && listed(name.substr(0, name.size() - 1))) || name.starts_with('_') ||
           name.starts_with("make_") || name.starts_with("atomic") || name.starts_with("cuda") ||
           (function != nullptr && !function->only_when_called);
}

}  // namespace wf::reader
