#pragma once

#include "picture/image.hpp"
#include "render/render_target.hpp"

namespace wf::ui {

enum class Smoothing : bool { off, on };

/// A texture that ImGui can draw at any size.
render::RenderTarget texture_of(const Image& image, Smoothing smoothing = Smoothing::on);

}  // namespace wf::ui
