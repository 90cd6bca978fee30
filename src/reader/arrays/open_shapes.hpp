#pragma once

#include <cstddef>
#include <optional>
#include <vector>

#include "reader/context.hpp"
#include "reader/kernel/roles.hpp"

// What a scene with no picture leaves open follows its first output.
namespace wf::reader {

/// Adds an array for each of the calls' pointers, and settles the scene's size.
void read_arrays(const Reading& reading, const std::vector<Call>& calls, const Call& main);

/// Index into `Scene::buffers` of the first output that the call is given, else of the scene's; nothing with no arrays.
std::optional<std::size_t> covered_array(const Scene& scene, const Call& call);

/// Adds `part`, an argument such as `n` or `rows` that has no value, to `whole` as a length of the covered array.
void follow_shape(const Reading& reading, const Call& call, const Parameter& parameter, Meaning meaning, Binding part,
                  Binding& whole);

}  // namespace wf::reader
