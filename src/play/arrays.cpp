#include "play/arrays.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <utility>

namespace wf::play {
namespace {

/// To the kernel, a planar picture is its three planes one below the other, each of one channel.
void make_planar(Array& picture) {
    const PixelFormat format = picture.pixels.value();
    if (format.channels != 3) return;
    picture.shape[0] *= 3;
    picture.strides.clear();
    picture.element = ElementType::of(format.element);
    picture.pixels = PixelFormat{format.element, 1};
}

}  // namespace

std::vector<Array> all_arrays(const scene::Scene& scene, const scene::Plan& plan, PixelFormat format, Origin origin) {
    std::vector<Array> arrays;
    if (scene.has_picture) {
        Array& picture = arrays.emplace_back(Array::picture(scene::picture_name(scene), plan.size, format));
        picture.output = true;
        if (scene.column_major) picture.strides = {format.bytes(), picture.shape[0] * format.bytes()};
        if (scene.planar) make_planar(picture);
        picture.shape_origin = plan.size_origin;
        picture.format_origin = origin;
    }
    for (std::size_t index = 0; index < plan.arrays.size(); ++index) {
        const scene::BufferSpec& spec = scene.buffers[index];
        Array& array = arrays.emplace_back(plan.arrays[index]);
        if (spec.planar) make_planar(array);
        if (spec.use != scene::BufferSpec::Use::image || array.pixels) continue;
        array.pixels = PixelFormat{spec.format.element, format.channels, spec.format.bgr};
        array.element = ElementType::of(spec.format.element, format.channels);
    }
    return arrays;
}

std::optional<std::size_t> array_index(const scene::Scene& scene, const scene::Binding& binding) {
    if (binding.role == scene::Binding::Role::picture) return 0;
    const auto found = std::ranges::find(scene.buffers, binding.buffer, &scene::BufferSpec::name);
    if (!binding.is_pointer() || found == scene.buffers.end()) return std::nullopt;
    return static_cast<std::size_t>(found - scene.buffers.begin()) + (scene.has_picture ? 1 : 0);
}

std::optional<std::size_t> shown_index(const scene::Scene& scene, const std::string& wanted) {
    if (wanted.empty()) {
        if (scene.has_picture) return 0;
        if (scene.buffers.empty()) return std::nullopt;
        const auto best = std::ranges::max_element(scene.buffers, {}, [](const scene::BufferSpec& it) {
            return it.output ? 2 : it.written ? 1 : 0;
        });
        return static_cast<std::size_t>(best - scene.buffers.begin());
    }
    std::vector<std::string> names;
    if (scene.has_picture) names.push_back(scene::picture_name(scene));
    for (const scene::BufferSpec& buffer : scene.buffers) names.push_back(buffer.array_name);
    if (const auto found = std::ranges::find(names, wanted); found != names.end())
        return static_cast<std::size_t>(found - names.begin());
    // An array that several parameters receive, such as a state, goes by the name of any.
    for (const scene::LaunchSpec& launch : scene.launches) {
        const auto argument = std::ranges::find(launch.arguments, wanted, &scene::Binding::name);
        if (argument == launch.arguments.end()) continue;
        if (const auto index = array_index(scene, *argument)) return index;
    }
    std::string message = fmt::format(
        "There is no array '{}' to show. {}", wanted,
        names.empty() ? "The scene has no arrays." : fmt::format("Choose from {}.", fmt::join(names, ", ")));
    throw SceneError(SceneError::Kind::launch, {{.file = scene.source.name, .message = std::move(message)}});
}

}  // namespace wf::play
