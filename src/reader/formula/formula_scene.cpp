#include <fmt/format.h>

#include <algorithm>

#include "core/text.hpp"
#include "reader/formula/formula.hpp"

namespace wf::reader {

std::string formula_scene_text(std::string_view text) {
    const Formula formula = translate_formula(text);
    const auto uses = [&](std::string_view name) { return std::ranges::count(formula.variables, name) > 0; };

    std::string one_line(trim(text));
    std::ranges::replace_if(one_line, [](char byte) { return byte == '\r' || byte == '\n'; }, ' ');
    std::string file = fmt::format("// @formula {}\n", one_line);
    for (const std::string& slider : formula.sliders) {
        const bool frequency = std::ranges::count(formula.frequencies, slider) > 0;
        file += fmt::format("__constant__ float {} = 1.0f;{}\n", slider, frequency ? "  // @range 0..40" : "");
    }
    for (const std::string_view helper : formula.helpers) file += fmt::format("\n{}\n", helper);

    file += fmt::format("\n__device__ {} field(float x, float y, float t", formula.colour ? "float3" : "float");
    for (const char* name : {"px", "py", "width", "height", "mouse_x", "mouse_y"}) {
        if (uses(name)) file += fmt::format(", float {}", name);
    }
    file += ") {\n";
    if (uses("pi")) file += "    const float pi = 3.14159265f;\n";
    if (uses("e")) file += "    const float e = 2.71828183f;\n";
    if (uses("r")) file += "    float r = sqrtf(x * x + y * y);\n";
    if (uses("theta")) file += "    float theta = atan2f(y, x);\n";
    return file + fmt::format("    return {};\n}}\n", formula.expression);
}

}  // namespace wf::reader
