#pragma once

#include "picture/image.hpp"
#include "render/render_target.hpp"

namespace wf::ui {

/// A texture that ImGui can draw, smoothed, at any size.
render::RenderTarget texture_of(const Image& image);

}  // namespace wf::ui
