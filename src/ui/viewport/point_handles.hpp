#pragma once

#include <vector>

#include "scene/scene.hpp"
#include "ui/viewport/handle.hpp"

namespace wf::ui {

/// A handle for each of the scene's points, on a picture of that size. Dragging one sets its value in `settings`. The
/// scene and the settings must outlive the handles.
std::vector<Handle> point_handles(const scene::Scene& scene, scene::Settings& settings, Size size);

}  // namespace wf::ui
