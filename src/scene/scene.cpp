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
    case Note::About::block: return settings.block && note.name.empty();
    case Note::About::grid: return !settings.grid.empty() && note.name.empty();
    case Note::About::format: return settings.format.has_value();
    case Note::About::image: return !settings.image.empty();
    case Note::About::role:
    case Note::About::value: return settings.values.contains(note.name);
    default: return false;
    }
}

}  // namespace

bool LaunchSpec::paints() const { return std::ranges::count(arguments, Binding::Role::picture, &Binding::role) > 0; }

Dim3 usual_block(const LaunchSpec& launch) {
    constexpr Dim3 row{256, 1, 1};
    constexpr Dim3 box{8, 8, 4};
    return launch.dimensions == 1 ? row : launch.dimensions == 2 ? default_block : box;
}

std::size_t main_launch_index(const Scene& scene) {
    const auto last = std::find_if(scene.launches.rbegin(), scene.launches.rend(),
                                   [](const LaunchSpec& launch) { return launch.adjustable; });
    return static_cast<std::size_t>(std::max<std::ptrdiff_t>(scene.launches.rend() - last - 1, 0));
}

std::string picture_name(const Scene& scene) {
    if (!scene.has_picture) return {};
    const std::vector<Binding>& arguments = scene.launches[main_launch_index(scene)].arguments;
    return std::ranges::find(arguments, Binding::Role::picture, &Binding::role)->name;
}

std::vector<std::filesystem::path> data_files(const Scene& scene) {
    std::vector<std::filesystem::path> files;
    for (const BufferSpec& buffer : scene.buffers) {
        if (!buffer.contents.file.empty()) files.push_back(buffer.contents.file);
    }
    return files;
}

Origin origin_of_parts(const Binding& argument, const Scene& scene, const Settings& settings) {
    Origin origin = Origin::stated;
    for (const Binding& member : argument.members) origin = std::min(origin, member.origin);
    for (const ControlSlot& slot : argument.slots) {
        const Control& control = scene.controls[slot.control];
        if (!settings.values.contains(control.name)) origin = std::min(origin, control.origin);
    }
    return origin;
}

std::vector<Note> standing_notes(const Scene& scene, const Settings& settings) {
    std::vector<Note> notes = scene.notes;
    std::erase_if(notes, [&](const Note& note) { return note.is_uncertain() && is_overruled(note, settings); });
    return notes;
}

bool is_worked_out(const Scene& scene, const std::string& argument) {
    const auto is_it = [&](const Binding& it) {
        return it.name == argument && !it.is_pointer() && it.role != Binding::Role::controls &&
               it.role != Binding::Role::mouse;
    };
    // The two halves of an `int2 size` share a name, so one number cannot replace them.
    const auto holds_it = [&](const Binding& it) { return is_it(it) || std::ranges::count_if(it.members, is_it) == 1; };
    return scene.kind == Kind::kernel && std::ranges::any_of(scene.launches, [&](const LaunchSpec& launch) {
               return std::ranges::any_of(launch.arguments, holds_it);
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
