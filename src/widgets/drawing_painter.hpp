#pragma once

#include <imgui.h>

#include <map>
#include <memory>

#include "picture/drawing.hpp"
#include "render/render_target.hpp"

namespace wf::ui {

/// Paints drawings with ImGui, and keeps the textures of the last one.
class DrawingPainter {
  public:
    /// Into the current window. `density` is the drawing's pixels for each of ImGui's units.
    void paint(const Drawing& drawing, ImVec2 corner, float density);

  private:
    std::map<std::shared_ptr<const Image>, render::RenderTarget> textures_;
};

}  // namespace wf::ui
