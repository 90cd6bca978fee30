#pragma once

#include <span>

#include "scene/scene.hpp"

namespace wf::scene {

/// `check_settings` for several scenes. A `--set` need suit only one, since a tiled version may have a constant that
/// the plain one lacks. The UsageError is the last scene's.
void check_assignments(std::span<const Scene* const> scenes, const Settings& settings);

}  // namespace wf::scene
