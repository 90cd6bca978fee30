#include "reader/reference/launch_shape.hpp"

#include <fmt/format.h>

#include <cmath>
#include <functional>
#include <map>
#include <numeric>
#include <optional>

#include "scene/plan.hpp"

namespace wf::reader {
namespace {

using Replacements = std::map<std::string, Expression>;

Expression number_expression(double value) { return Expression::number(value, value == std::trunc(value)); }

/// Whether the launch is known only in terms of a size that was guessed from it.
bool has_guessed_size(const Scene& alone) {
    return alone.own_launch && alone.sizing == Sizing::fixed && alone.size_origin == Origin::guessed;
}

/// What the names in the submission's own block and grid stand for beside the reference's arguments.
Replacements own_names(const Counterpart& own, const LaunchSpec& theirs, const Scene& reference) {
    Replacements names;
    for (const auto& [name, value] : own.alone.named_constants) names[name] = number_expression(value);
    for (const Control& control : own.alone.controls) names[control.name] = number_expression(control.initial[0]);
    for (std::size_t index = 0; index < own.matches.size(); ++index) {
        const Binding& model = theirs.arguments[own.matches[index]];
        const std::string& name = own.launch().arguments[index].name;
        if (model.slots.size() == 1)
            names[name] = Expression::variable(reference.controls[model.slots[0].control].name);
        if (model.role == Binding::Role::expression) names[name] = parse_expression(model.expression);
        if (model.role == Binding::Role::width) names[name] = Expression::variable("width");
        if (model.role == Binding::Role::height) names[name] = Expression::variable("height");
    }
    if (!reference.has_picture) return names;
    std::erase_if(names, [](auto& it) { return it.first == "width" || it.first == "height"; });
    // Such a launch stays as its host wrote it.
    if (has_guessed_size(own.alone)) {
        names["width"] = number_expression(own.alone.size.width);
        names["height"] = number_expression(own.alone.size.height);
    }
    return names;
}

Expression with_names_replaced(Expression expression, const Replacements& names) {
    if (const auto found = names.find(expression.text);
        expression.kind == Expression::Kind::variable && found != names.end())
        return found->second;
    for (Expression& operand : expression.operands) operand = with_names_replaced(std::move(operand), names);
    return expression;
}

std::string translated_shape(const std::string& text, const Replacements& names) {
    const Expression shape = parse_expression(text);
    return shape.has_variables() ? to_string(with_names_replaced(shape, names)) : text;
}

bool mentions_any(const std::string& text, std::initializer_list<std::string_view> names) {
    return std::ranges::any_of(variables_in(parse_expression(text)),
                               [&](const std::string& name) { return std::ranges::count(names, name) > 0; });
}

/// Whether the submission's grid is plain numbers that were worked out for other sizes than the reference's.
bool is_for_other_sizes(const Counterpart& own, const LaunchSpec& theirs, const Scene& reference, const Plan& plan) {
    const bool follows_size = !has_guessed_size(own.alone) && mentions_any(own.launch().grid, {"width", "height"});
    if (reference.has_picture && follows_size) return false;
    if (reference.has_picture && own.states_size) return own.alone.size != plan.size;
    if (!own.alone.own_launch) return false;
    for (std::size_t index = 0; index < own.matches.size(); ++index) {
        const Binding& passed = own.launch().arguments[index];
        const Binding& model = theirs.arguments[own.matches[index]];
        // In a picture, only the number of pixels bears on the grid.
        if (passed.slots.size() != 1 || (reference.has_picture && model.role != Binding::Role::expression)) continue;
        const Control& control = own.alone.controls[passed.slots[0].control];
        if (is_real(control.type) || control.initial.size() != 1) continue;
        std::string wanted = model.expression;
        if (model.slots.size() == 1) wanted = reference.controls[model.slots[0].control].name;
        if (control.initial[0] != evaluate(parse_expression(wanted), {plan.size, {}, &plan.numbers})) return true;
    }
    return false;
}

/// That launch of the reference with no grid, if it has a thread for each pixel, or for each element of one array.
std::optional<LaunchSpec> as_covering(Scene reference, std::size_t index, const Settings& settings, const Plan& plan) {
    LaunchSpec& launch = reference.launches[index];
    launch.grid.clear();
    const auto covers = [&] {
        return make_plan(reference, settings, Limits::ignored).launches[index].shape == plan.launches[index].shape;
    };
    if (covers()) return launch;
    std::vector<std::size_t> arrays(reference.has_picture ? 0 : plan.arrays.size());
    std::iota(arrays.begin(), arrays.end(), 0);
    std::ranges::stable_sort(arrays, std::greater(), [&](std::size_t array) { return plan.arrays[array].count(); });
    for (const std::size_t array : arrays) {
        launch.covered = array;
        if (covers()) return launch;
    }
    return std::nullopt;
}

bool has_block_of(const LaunchSpec& launch, Dim3 block, const Plan& plan) {
    auto sides = evaluate_all(parse_expression(launch.block), {plan.size, {}, &plan.numbers});
    sides.resize(3, 1.0);
    return sides[0] == block.x && sides[1] == block.y && sides[2] == block.z;
}

}  // namespace

LaunchSpec shape_like(const Reading& reading, const Counterpart& own, std::size_t index, const Settings& settings) {
    const Scene& reference = *settings.reference;
    const LaunchSpec& theirs = reference.launches[index];
    const Settings sizes{.size = settings.size, .image = settings.image};
    const Plan plan = make_plan(reference, sizes);
    const Replacements names = own_names(own, theirs, reference);
    LaunchSpec launch = own.launch();
    launch.arguments.clear();
    launch.adjustable = theirs.adjustable;
    launch.covered = theirs.covered;
    for (std::string* text : {&launch.block, &launch.grid, &launch.shared}) *text = translated_shape(*text, names);
    const auto guess = [&](std::string text, Note::About about) {
        reading.assume({.line = launch.line}, std::move(text), about, launch.adjustable ? "" : launch.kernel);
    };

    // Which of a host's several launches of one kernel goes with which of the reference's is not known.
    const bool unclear =
        own.alone.own_launch && std::ranges::count(reference.launches, theirs.kernel, &LaunchSpec::kernel) > 1;
    const bool alike = launch.dimensions == theirs.dimensions;
    const bool has_block = launch.block_origin >= Origin::read && !unclear;
    const bool gives_grid = launch.grid_origin >= Origin::read && !unclear;
    if (!theirs.shared.empty() && (!has_block || launch.shared.empty())) launch.shared = theirs.shared;
    if (!has_block && alike) {
        launch.block = theirs.block;
        launch.block_origin = Origin::stated;
    } else if (!has_block && !reference.has_picture) {
        guess("It numbers its threads in another way than the reference, and nothing gives its block.",
              Note::About::block);
    }
    if (gives_grid && !is_for_other_sizes(own, theirs, reference, plan)) return launch;

    launch.grid.clear();
    launch.grid_origin = Origin::stated;
    // For a picture, an `@launch` with no grid asks for a thread to a pixel.
    if (reference.has_picture && (has_block || !alike) && !gives_grid && !own.alone.own_launch) return launch;
    const LaunchShape& their_shape = plan.launches[index].shape;
    if (alike &&
        (!has_block || has_block_of(launch, their_shape.block, plan) || mentions_any(theirs.grid, {"block.x"}))) {
        launch.grid = theirs.grid;
        return launch;
    }
    const std::optional<LaunchSpec> covering = as_covering(reference, index, sizes, plan);
    if (covering) launch.covered = covering->covered;
    if (!alike || !covering) {
        launch.grid_origin = Origin::guessed;
        guess("Nothing gives its grid for the reference's sizes, so it has a thread for each element.",
              Note::About::grid);
    }
    return launch;
}

}  // namespace wf::reader
