#include "reader/field.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <array>
#include <set>

#include "core/resources.hpp"
#include "core/text.hpp"
#include "reader/context.hpp"
#include "reader/formula/formula.hpp"

namespace wf::reader {
namespace {

constexpr std::array<std::string_view, 3> leading_variables{"x", "y", "t"};

struct FieldCall {
    std::vector<std::string_view> arguments;
    bool colour = false;
    bool uses_time = false;
    bool uses_mouse = false;
};

/// The first three parameters are x, y and t, whatever they are called; the others go by name.
FieldCall call_of(const Code& code, const Item& field) {
    const Tokens head = field.tokens.slice(0, field.tokens.find("("));
    if (!field.on_device) code.fail(field.name, "The field must run on the device.", "Write __device__ before it.");
    if (head.mentions("void") || head.mentions("float2") || head.mentions("float4") || head.mentions("uchar4")) {
        code.fail(field.name, "A field returns float, or float3 for a colour.");
    }
    FieldCall call{.colour = head.mentions("float3")};
    for (const Declarator& parameter : field.parameter_list()) {
        std::string_view variable = parameter.name.text;
        if (!parameter.name.is_any({"t", "px", "py", "width", "height", "mouse_x", "mouse_y"})) {
            if (call.arguments.size() >= leading_variables.size()) {
                code.fail(parameter.name, fmt::format("A field has no parameter '{}'.", variable),
                          "After x, y and t it may take px, py, width, height, mouse_x and mouse_y. For a slider, "
                          "declare a __constant__ float with a value.");
            }
            variable = leading_variables[call.arguments.size()];
        }
        call.uses_time = call.uses_time || (variable == "t" && field.body.mentions(parameter.name.text));
        call.uses_mouse = call.uses_mouse || variable.starts_with("mouse");
        call.arguments.push_back(variable);
    }
    return call;
}

/// Keeps the scene's macros, such as `#define scale 2`, from rewriting the generated code.
std::string undefining_clashes(const Code& code, const std::string& text) {
    std::set<std::string> lines;
    for (const Token& token : tokenize(text)) {
        if (code.macros().all().contains(token.text)) lines.insert(fmt::format("#undef {}\n", token.text));
    }
    return fmt::format("{}{}", fmt::join(lines, ""), text);
}

void generate_kernel(const Code& code, const Item& field, Scene& scene) {
    const FieldCall call = call_of(code, field);
    scene.has_heights = !call.colour;
    scene.uses_time = call.uses_time;
    scene.uses_mouse = call.uses_mouse;
    const int pixels = scene.pixels_per_thread;
    scene.generated += field_template(call.colour ? "direct_colour" : "colour_map", code, field) + "\n" +
                       field_template(pixels == 1 ? "one_pixel" : "several_pixels", code, field, pixels);
}

}  // namespace

const Item* find_field(const Outline& outline) {
    for (const Item* item : outline.named("field")) {
        if (item->kind == Item::Kind::function && item->has_body && !item->is_kernel && !item->is_member) return item;
    }
    return nullptr;
}

std::string field_template(std::string_view name, const Code& code, const Item& field, int pixels_per_thread) {
    const FieldCall call = call_of(code, field);
    constexpr std::string_view mouse =
        "    float mouse_x = (2 * mouse.x - width) * scale;\n    float mouse_y = (height - 2 * mouse.y) * scale;\n";
    std::string text(resource(fmt::format("kernels/field/{}.cuh", name)));
    text = with_replaced(text, "$MOUSE_PARAMETER", call.uses_mouse ? ", float2 mouse" : "");
    text = with_replaced(text, "    $MOUSE\n", call.uses_mouse ? mouse : "");
    text = with_replaced(text, "$PIXELS", fmt::to_string(pixels_per_thread));
    text = with_replaced(text, "$VALUE", call.colour ? "float3" : "float");
    text = with_replaced(text, "$FIELD", fmt::format("{}({})", field.full_name(), fmt::join(call.arguments, ", ")));
    return undefining_clashes(code, text);
}

void read_field(const Reading& reading, const Item& field, const Settings& settings) {
    using Role = Binding::Role;
    Scene& scene = reading.scene;
    scene.size = reading.directives.stated(&Settings::size).value_or(default_size);
    if (scene.kind == Kind::formula && !settings.alone.empty())
        scene.generated = alone_field_text(scene.formula, settings.alone);
    if (scene.generated.empty()) {
        generate_kernel(reading.code, field, scene);
    } else {
        const Code code(scene.source, scene.generated);
        generate_kernel(code, *Outline(code.tokens()).named(alone_field_name).front(), scene);
    }

    const auto& launches = reading.directives.launches;
    if (launches.size() > 1) reading.code.fail(launches[1].comment, "A field is painted by one launch.");
    const StatedLaunch stated = launches.empty() ? StatedLaunch{} : launches[0];
    scene.launches.push_back({.kernel = "field_kernel",
                              .kernel_line = Reading::line_of(field.name),
                              .line = stated.comment.line,
                              .block = stated.block,
                              .grid = stated.settings.grid,
                              .block_origin = stated_unless_empty(stated.block),
                              .grid_origin = stated_unless_empty(stated.settings.grid),
                              .adjustable = true,
                              .arguments = {{"picture", Role::picture, 4},
                                            {"heights", Role::heights, 4},
                                            {"width", Role::width, 4},
                                            {"height", Role::height, 4},
                                            {"t", Role::seconds, 4, Scalar::f32},
                                            {"mouse", Role::mouse, 8, Scalar::f32},
                                            {"colour_map", Role::colormap, 4},
                                            {"range", Role::range, 8, Scalar::f32}}});
}

}  // namespace wf::reader
