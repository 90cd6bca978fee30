#include "reader/arrays/names.hpp"

#include <fmt/format.h>

#include <climits>
#include <cmath>

#include "reader/controls.hpp"

namespace wf::reader {
namespace {

/// The value of a macro or of a constant at the top of the file.
std::optional<double> source_constant(const Reading& reading, const std::string& name, int& steps_left) {
    if (--steps_left < 0) return std::nullopt;
    const auto& macros = reading.code.macros().all();
    if (const auto macro = macros.find(name); macro != macros.end()) {
        const Expression body = parse_expression(Tokens(macro->second.body).spelling());
        NamedNumbers inner;
        for (const std::string& part : variables_in(body)) {
            const auto value = source_constant(reading, part, steps_left);
            if (!value) return std::nullopt;
            inner[part] = *value;
        }
        return evaluate(body, {.numbers = &inner});
    }
    if (std::ranges::none_of(reading.outline.named(name), &Item::is_constant)) return std::nullopt;
    return evaluate(reading.values.named(name, nullptr));
}

/// A `@set` name that no kernel takes is a control all the same, so that it can be moved and saved.
void add_set_control(const Reading& reading, const std::string& name) {
    Token place = reading.directives.value_places.at(name);
    place.text = name;
    const double value = evaluate(parse_expression(reading.directives.values.at(name))).value_or(0);
    const bool whole = value == std::trunc(value) && std::abs(value) <= INT_MAX;
    add_control(reading, place, {.scalar = whole ? Scalar::i32 : Scalar::f64}, {});
}

void resolve_name(const Reading& reading, const std::string& name, const Token& place, SceneError::Kind kind) {
    constexpr int most_steps = 200;
    Scene& scene = reading.scene;
    const bool is_set = reading.directives.values.contains(name);
    const bool built_in = evaluate(Expression::variable(name)).has_value();
    if (built_in && (scene.has_picture || !is_set)) return;

    int steps_left = most_steps;
    const auto constant = source_constant(reading, name, steps_left);
    if (is_set && std::ranges::count(scene.controls, name, &Control::name) == 0) {
        if (constant) {
            reading.code.fail(reading.directives.value_places.at(name),
                              fmt::format("{} is a constant of the file, which @set does not change.", name),
                              "Leave it out here: a directive can use the constant itself.");
        }
        add_set_control(reading, name);
    }
    const auto control = std::ranges::find(scene.controls, name, &Control::name);
    if (control != scene.controls.end() && control->origin != Origin::guessed && control->initial.size() == 1) {
        // Its slider must not reach an extent of zero.
        if (!is_real(control->type) && control->range.low == 0 && control->initial[0] >= 1 && control->range.high > 1)
            control->range.low = 1;
    } else if (constant) {
        scene.named_constants[name] = *constant;
    } else {
        reading.code.fail(place, fmt::format("Nothing gives '{}' a value.", name),
                          fmt::format("Add a line such as // @set {}=16, or write a number.", name), kind);
    }
}

void resolve_all(const Reading& reading, const std::string& text, const Token& place, SceneError::Kind kind) {
    for (const std::string& name : variables_in(parse_expression(text))) resolve_name(reading, name, place, kind);
}

void resolve_launch(const Reading& reading, const StatedLaunch& launch) {
    for (const std::string& text : {launch.block, launch.settings.grid, launch.shared})
        resolve_all(reading, text, launch.comment, SceneError::Kind::launch);
}

}  // namespace

std::string checked_expression(const std::string& text, std::string_view key, std::size_t most_parts,
                               std::string_view example) {
    const Expression whole = parse_expression(text);
    const auto parts = evaluate_all(whole, {default_size, default_block});
    const auto is_unknown = [](const Expression& part) { return !part.known(); };
    // What the other names stand for is not known yet.
    const bool has_names = std::ranges::any_of(
        variables_in(whole), [](const std::string& name) { return !evaluate(Expression::variable(name)); });
    const bool unknown = has_names ? std::ranges::any_of(whole.operands, is_unknown)
                                   : std::ranges::count(parts, std::optional<double>()) > 0;
    if (parts.empty() || parts.size() > most_parts || unknown) {
        throw Error(fmt::format(
            "'{}' is not a {}. Write numbers, or arithmetic on width, height, block.x and the @set names, such as {}.",
            text, key, example));
    }
    return text;
}

void resolve_names(const Reading& reading) {
    for (const StatedLaunch& launch : reading.directives.launches) resolve_launch(reading, launch);
    resolve_launch(reading, reading.directives.options);
    for (const BufferSpec& buffer : reading.scene.buffers) {
        // A shape that was copied from another array is judged on that one's line.
        if (buffer.shape_origin == Origin::guessed) continue;
        for (const std::string& extent : buffer.shape)
            resolve_all(reading, extent, {.line = buffer.line}, SceneError::Kind::compile);
    }
}

}  // namespace wf::reader
