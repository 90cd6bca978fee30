#pragma once

#include "picture/image.hpp"
#include "render/handle.hpp"

namespace wf::render {

/// An RGBA8 texture that a view draws into. Row 0 is on top, so `ImGui::Image` shows it with its default coordinates.
class RenderTarget {
  public:
    explicit RenderTarget(Size size = {1, 1});

    /// Does nothing if the size is the same. Sides are at least 1. Throws Error if GL refuses.
    void resize(Size size);
    Size size() const { return size_; }
    unsigned texture() const { return texture_.name(); }
    unsigned framebuffer() const { return framebuffer_.name(); }
    Image read() const;

  private:
    Size size_;
    GlTexture texture_;
    GlFramebuffer framebuffer_;
};

}  // namespace wf::render
