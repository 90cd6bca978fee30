#pragma once

#include "compile/program.hpp"

// The user's ways to shuffle the order of warps and blocks.
namespace wf::ui {

/// A switch and, while it is on, the seed and a button for the next one.
void shuffle_rows(const scene::Scene& scene, scene::Settings& settings);

/// R shuffles again, and Shift+R stops. `program` is null if the scene has never compiled.
void read_shuffle_keys(const compile::Program* program, scene::Settings& settings);

}  // namespace wf::ui
