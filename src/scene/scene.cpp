#include "scene/scene.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>

#include "scene/expression.hpp"

namespace wf::scene {
namespace {

bool is_overruled(const Note& note, const Settings& settings) {
    switch (note.about) {
    case Note::About::size: return settings.size.has_value();
    case Note::About::block: return settings.block.has_value();
    case Note::About::grid: return !settings.grid.empty();
    case Note::About::format: return settings.format.has_value();
    case Note::About::value: return settings.values.contains(note.name);
    default: return false;
    }
}

}  // namespace

bool LaunchSpec::paints() const { return std::ranges::count(arguments, Binding::Role::picture, &Binding::role) > 0; }

std::vector<Note> standing_notes(const Scene& scene, const Settings& settings) {
    std::vector<Note> notes = scene.notes;
    std::erase_if(notes, [&](const Note& note) { return note.assumed && is_overruled(note, settings); });
    return notes;
}

bool is_worked_out(const Scene& scene, const std::string& argument) {
    return std::ranges::any_of(scene.launches, [&](const LaunchSpec& launch) {
        const auto found = std::ranges::find(launch.arguments, argument, &Binding::name);
        return found != launch.arguments.end() && found->role == Binding::Role::expression;
    });
}

void check_settings(const Scene& scene, const Settings& settings) {
    std::vector<std::string_view> names;
    names.reserve(scene.controls.size());
    for (const Control& control : scene.controls) names.push_back(control.name);
    for (const auto& [name, value] : settings.values) {
        const auto control = std::ranges::find(scene.controls, name, &Control::name);
        if (control != scene.controls.end()) {
            try {
                parse_value(*control, value);
            } catch (const Error& error) {
                throw UsageError(error.what());
            }
        } else if (is_worked_out(scene, name)) {
            if (evaluate(parse_expression(value), {default_size, default_block})) continue;
            throw UsageError(fmt::format(
                "'{}' is not a value for {}: write a number, or arithmetic on width and height.", value, name));
        } else if (!scene.constants.contains(name)) {
            throw UsageError(fmt::format(
                "{} has no control or constant '{}'. {}", scene.source.name, name,
                names.empty() ? "It has no controls." : fmt::format("Its controls are {}.", fmt::join(names, ", "))));
        }
    }
}

}  // namespace wf::scene
