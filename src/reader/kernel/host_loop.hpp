#pragma once

#include <vector>

#include "reader/context.hpp"

// What the host does with its pointers between launches, as a simulation does from one step to the next.
namespace wf::reader {

/// Gives each pointer the buffer that it means at its launch, after the swaps that come before it.
void follow_swaps(const Reading& reading, std::vector<Call>& launches);

/// Where each turn of a host loop paints another part of the picture, notes that only the first is run.
/// `launch` is the painter's, with its arguments bound.
void note_painting_in_parts(const Reading& reading, const Call& painter, const LaunchSpec& launch);

/// Where the host feeds a step's result back into it, makes the scene take one such step a tick.
/// `calls` are those of `Scene::launches`, whose arguments are bound.
void read_carries(const Reading& reading, const std::vector<Call>& calls);

}  // namespace wf::reader
