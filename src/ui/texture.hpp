#pragma once

#include "core/image.hpp"
#include "render/target.hpp"

namespace wf::ui {

/// A texture that ImGui can draw, smoothed, at any size.
render::Target texture_of(const Image& image);

}  // namespace wf::ui
