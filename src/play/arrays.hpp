#pragma once

#include <cstddef>
#include <optional>
#include <string>
#include <vector>

#include "scene/plan.hpp"

// The list of a frame's arrays: the picture, if there is one, and then those of `Scene::buffers`.
namespace wf::play {

/// The format and its origin are the picture's. An image whose channels were open gets the picture's.
std::vector<Array> all_arrays(const scene::Scene& scene, const scene::Plan& plan, PixelFormat format, Origin origin);

/// Where in that list the array is that a pointer points into.
std::optional<std::size_t> array_index(const scene::Scene& scene, const scene::Binding& binding);

/// Where in that list the array to show is. Throws a SceneError that lists the names if `wanted` is none of them.
std::optional<std::size_t> shown_index(const scene::Scene& scene, const std::string& wanted);

}  // namespace wf::play
