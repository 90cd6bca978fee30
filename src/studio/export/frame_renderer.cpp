#include "studio/export/frame_renderer.hpp"

#include <optional>

#include "export/flat.hpp"
#include "render/context.hpp"
#include "render/surface_view.hpp"
#include "studio/live/framing.hpp"

namespace wf::studio {
namespace {

Image flat_picture(const PendingFrame& pending, Size output) {
    Image picture = to_image(pending.frame, pending.view);
    const OverlayLayer* layer = pending.annotation.layer.get();
    if (layer == nullptr && picture.size == output) return picture;
    // At the picture's own size nothing is scaled; at any other, there is room for the spare threads past its edge.
    const Placement placement =
        fit_with_overlay(picture.size, picture.size == output ? nullptr : layer, pending.view.flip, output);
    return output::draw_flat(picture, layer, pending.view.flip, placement, output);
}

}  // namespace

struct FrameRenderer::Gl {
    Gl(Size output, bool live)
        : surface(live ? render::SurfaceQuality::live() : render::SurfaceQuality::exported(output)) {}

    render::HeadlessContext context;
    render::SurfaceView surface;
    std::optional<render::Picture> picture;
};

FrameRenderer::FrameRenderer(Size output, int supersampling, bool live)
    : output_(output), supersampling_(supersampling), live_(live) {}
FrameRenderer::~FrameRenderer() = default;

FrameRenderer::Gl& FrameRenderer::upload(const Frame& frame) {
    if (!gl_) gl_ = std::make_unique<Gl>(output_, live_);
    if (!gl_->picture || gl_->picture->layout() != frame.layout) gl_->picture.emplace(frame.layout);
    gl_->picture->upload(frame);
    return *gl_;
}

Size FrameRenderer::surface_size(ViewMode mode) const {
    return {mode == ViewMode::both ? divide_up(output_.width, 2) : output_.width, output_.height};
}

void FrameRenderer::include_in_range(const PendingFrame& pending) {
    Gl& gl = upload(pending.frame);
    gl.surface.include_in_range(*gl.picture, pending.view);
}

void FrameRenderer::forget_range() {
    if (gl_) gl_->surface.forget_range();
}

void FrameRenderer::draw_surface(PendingFrame& pending, const std::function<void(double)>& progress) {
    if (pending.view.mode == ViewMode::flat) return;
    Gl& gl = upload(pending.frame);
    pending.image = gl.surface.render(surface_size(pending.view.mode), supersampling_, *gl.picture, pending.view,
                                      pending.annotation.layer, progress);
}

output::ImageView FrameRenderer::compose(PendingFrame& pending) const {
    auto& [frame, view, annotation, image] = pending;
    if (view.mode == ViewMode::flat) {
        const bool as_painted = frame.layout.format == PixelFormat{} && frame.layout.size == output_ &&
                                frame.layout.length == 0 && !view.flip && !annotation.layer &&
                                annotation.legend.empty();
        if (as_painted) return {output_, reinterpret_cast<const Rgba*>(frame.picture.data())};
        image = flat_picture(pending, output_);
    } else if (image.size.width < output_.width) {
        image =
            joined(flat_picture(pending, {output_.width - image.size.width, output_.height}), image, Joining::across);
    }
    output::draw_legend(image, annotation.legend);
    return image;
}

}  // namespace wf::studio
