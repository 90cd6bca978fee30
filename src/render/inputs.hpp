#pragma once

#include <memory>
#include <string>

#include "picture/overlay_layer.hpp"
#include "render/gl.hpp"
#include "render/picture.hpp"

namespace wf::render {

/// The low end and one over the span, as the shaders take a range.
glm::vec2 to_offset_and_scale(Range range);

/// Feeds `shaders/picture.glsl`.
class PictureInput {
  public:
    static std::string defines(const Picture& picture);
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
    void bind(const Shader& shader, float line_scale) const;

  private:
    int border_count() const;

    std::shared_ptr<const OverlayLayer> layer_;
    Size size_;  ///< The layer's, or as much of it as a texture holds.
    GlTexture tint_;
    GlTexture distances_;
};

}  // namespace wf::render
