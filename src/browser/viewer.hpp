#pragma once

#include <memory>
#include <optional>
#include <span>

#include "browser/message.hpp"
#include "render/flat_view.hpp"
#include "render/surface_view.hpp"

namespace wf::browser {

/// Shows the workers' frames in 2D or 3D, on the page's own thread. It runs no kernel. Its functions throw Error.
class Viewer {
  public:
    /// The slide must outlive it.
    explicit Viewer(const web::Slide& slide) : slide_(slide) {}

    Reply take_patch(const Json& request, std::span<const std::byte> patch);
    /// No bytes stand for no overlay.
    Reply take_overlay(std::span<const std::byte> layer);
    /// Fills the canvas, if the request names its renderer. The reply says where the picture lies either way.
    Reply draw(const Json& request);
    /// The picture as `render` would write it.
    Reply image(const Json& request) const;
    /// Zooms and pans the picture, or moves the camera.
    Reply move(const Json& request);
    /// The pixel at a point of the canvas, with its value in words.
    Reply pick(const Json& request) const;

  private:
    Placement placement(const View& view) const;
    void draw_with_gl(const View& view, Backdrop backdrop, const std::string& renderer);

    const web::Slide& slide_;
    Frame frame_;
    bool uploaded_ = false;
    std::shared_ptr<const OverlayLayer> overlay_;
    Size canvas_{1, 1};
    std::optional<Placement> moved_;  ///< Unset, the picture is fitted.

    std::optional<render::Picture> picture_;
    std::optional<render::RenderTarget> target_;
    std::optional<render::FlatView> flat_;
    std::optional<render::SurfaceView> surface_;
};

}  // namespace wf::browser
