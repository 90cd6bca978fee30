#pragma once

#include <memory>
#include <string>

#include "picture/overlay_layer.hpp"
#include "render/gl.hpp"
#include "render/picture.hpp"

namespace wf::render {

/// Feeds `shaders/picture.glsl`.
class PictureInput {
  public:
    static std::string defines(const Picture& picture, const View& view);
    void bind(const Shader& shader, const Picture& picture, const View& view);

  private:
    GlTexture colormap_;
    std::string colormap_name_;
};

/// Feeds `shaders/overlay.glsl`.
class OverlayInput {
  public:
    void update(const std::shared_ptr<const OverlayLayer>& layer);
    std::string defines() const;
    /// `hatch_spacing` is in the picture's pixels.
    void bind(const Shader& shader, float line_scale, float hatch_spacing) const;

  private:
    int border_count() const;

    std::shared_ptr<const OverlayLayer> layer_;
    Size size_;  ///< The layer's, or as much of it as a texture holds.
    GlTexture tint_;
    GlTexture distances_;
};

}  // namespace wf::render
