#include "studio/arguments/corrections.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>

#include "core/compile_limits.hpp"
#include "core/text.hpp"
#include "reader/edit.hpp"
#include "reader/read_scene.hpp"

namespace wf::studio {
namespace {

using scene::ArgumentRole;

bool is_exclusive(ArgumentRole role) {
    return role == ArgumentRole::picture || role == ArgumentRole::width || role == ArgumentRole::height;
}

void state_role(scene::Settings& settings, const KernelArgument& argument, ArgumentRole role) {
    settings.arguments[argument.name] = {.role = role};
    settings.values.erase(argument.value_name);
    if (argument.role == ArgumentRole::picture || role == ArgumentRole::picture) settings.format.reset();
}

bool is_side(ArgumentRole role) { return role == ArgumentRole::width || role == ArgumentRole::height; }

/// A trial run finds a picture's sides together, so once one is stated it would no longer find the other.
void keep_found_sides(scene::Settings& settings, std::span<const KernelArgument> all) {
    for (const KernelArgument& other : all)
        if (is_side(other.role) && other.origin <= Origin::observed && !settings.arguments.contains(other.name))
            settings.arguments[other.name].role = other.role;
}

}  // namespace

void correct_role(scene::Settings& settings, std::span<const KernelArgument> all, const KernelArgument& argument,
                  ArgumentRole role) {
    if (is_side(role) || is_side(argument.role)) keep_found_sides(settings, all);
    if (role == argument.role) {
        settings.arguments[argument.name].role = role;
        return;
    }
    for (const KernelArgument& other : all) {
        const bool hides_picture = role == ArgumentRole::picture && other.role == ArgumentRole::output;
        if (other.name == argument.name || !(hides_picture || (other.role == role && is_exclusive(role)))) continue;
        const bool exchanges =
            is_exclusive(argument.role) && std::ranges::count(other.possible_roles(), argument.role) > 0;
        state_role(settings, other,
                   exchanges            ? argument.role
                   : other.is_pointer() ? ArgumentRole::array
                                        : ArgumentRole::value);
    }
    const scene::StatedArgument before = settings.arguments[argument.name];
    state_role(settings, argument, role);
    // An array keeps its shape and contents when it is only marked as an output, or no longer.
    if (role != ArgumentRole::array && role != ArgumentRole::output) return;
    settings.arguments[argument.name].shape = before.shape;
    settings.arguments[argument.name].contents = before.contents;
}

void correct_value(scene::Settings& settings, const KernelArgument& argument, const std::string& text) {
    const Member& number = argument.type.members.front();
    const scene::Control like{.name = argument.name,
                              .type = number.scalar,
                              .initial = scene::Value(static_cast<std::size_t>(number.components))};
    const std::string value = scene::to_string(like, scene::parse_value(like, text));
    if (argument.role != ArgumentRole::value) settings.arguments[argument.name].role = ArgumentRole::value;
    settings.values[argument.value_name] = value;
}

void correct_format(scene::Settings& settings, const KernelArgument& argument, PixelFormat format) {
    (argument.role == ArgumentRole::picture ? settings.format : settings.arguments[argument.name].format) = format;
}

void correct_shape(scene::Settings& settings, const KernelArgument& argument, const std::string& text) {
    const std::string_view shape = trim(text);
    if (argument.role == ArgumentRole::picture || argument.role == ArgumentRole::image) {
        settings.size = shape.empty() ? std::nullopt : std::optional(parse_size(shape));
        return;
    }
    const bool only_numbers = shape.find_first_not_of("0123456789x ") == std::string_view::npos;
    settings.arguments[argument.name].shape = shape.empty() || shape.starts_with('[') ? std::string(shape)
                                              : only_numbers ? fmt::format("[{}]", fmt::join(split(shape, "x"), "]["))
                                                             : fmt::format("[{}]", shape);
}

void correct_contents(scene::Settings& settings, const KernelArgument& argument, const std::string& text) {
    settings.arguments[argument.name].contents = trim(text);
}

scene::Settings corrections_in(const scene::Settings& settings, std::span<const KernelArgument> all) {
    scene::Settings corrections{.size = settings.size, .format = settings.format, .arguments = settings.arguments};
    for (const KernelArgument& argument : all)
        if (const auto set = settings.values.find(argument.value_name); set != settings.values.end())
            corrections.values.insert(*set);
    return corrections;
}

scene::Settings without_corrections(scene::Settings settings, std::span<const KernelArgument> all) {
    settings.size.reset();
    settings.format.reset();
    settings.arguments.clear();
    for (const KernelArgument& argument : all) settings.values.erase(argument.value_name);
    return settings;
}

std::string corrected_text(const scene::Source& source, const scene::Settings& settings,
                           std::span<const KernelArgument> all) {
    // Reading may compile the text's types, and the window waits for it.
    const CompileScope compiles({.time = std::chrono::seconds(3)});
    scene::Scene scene = reader::read_scene(source, settings);
    scene.constants.clear();
    // Only a snapshot states a size over the file's own launch, but it would also write out the data files.
    const bool over_own_launch = scene.own_launch && scene::data_files(scene).empty();
    return reader::saved_text(scene, corrections_in(settings, all), scene.view,
                              over_own_launch ? reader::Saving::snapshot : reader::Saving::file);
}

}  // namespace wf::studio
