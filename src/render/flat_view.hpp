#pragma once

#include <memory>

#include "picture/overlay_layer.hpp"
#include "picture/placement.hpp"
#include "picture/view.hpp"
#include "render/picture.hpp"
#include "render/render_target.hpp"

namespace wf::render {

/// The 2D view. Each target pixel is the mean of the picture area under it: crisp squares when magnified, no shimmer
/// when minified, and exactly `to_image` at a zoom of 1.
class FlatView {
  public:
    FlatView();
    ~FlatView();

    /// Fills the target, and leaves framebuffer 0 bound. The overlay is uploaded only when the pointer changes. For
    /// contours, a picture whose layout has heights must hold them. The target is opaque, whatever the backdrop.
    void draw(RenderTarget& target, const Picture& picture, const View& view, const Placement& placement,
              const std::shared_ptr<const OverlayLayer>& overlay = {}, Backdrop backdrop = {});

  private:
    struct Resources;
    std::unique_ptr<Resources> resources_;
};

}  // namespace wf::render
