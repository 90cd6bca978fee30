#include "studio/export/darkroom.hpp"

#include <optional>

#include "export/flat.hpp"
#include "render/context.hpp"
#include "render/surface_view.hpp"
#include "studio/framing.hpp"

namespace wf::studio {
namespace {

Image flat_picture(const Exposure& exposure, Size output) {
    Image picture = to_image(exposure.frame, exposure.view);
    const OverlayLayer* layer = exposure.annotation.layer.get();
    if (layer == nullptr && picture.size == output) return picture;
    // At the picture's own size nothing is scaled; at any other, there is room for the spare threads past its edge.
    const Placement placement =
        fit_with_overlay(picture.size, picture.size == output ? nullptr : layer, exposure.view.flip, output);
    return output::draw_flat(picture, layer, exposure.view.flip, placement, output);
}

}  // namespace

struct Darkroom::Gl {
    Gl(Size output, bool live)
        : surface(live ? render::SurfaceQuality::live() : render::SurfaceQuality::exported(output)) {}

    render::HeadlessContext context;
    render::SurfaceView surface;
    std::optional<render::Picture> picture;
};

Darkroom::Darkroom(Size output, int supersampling, bool live)
    : output_(output), supersampling_(supersampling), live_(live) {}
Darkroom::~Darkroom() = default;

Darkroom::Gl& Darkroom::upload(const Frame& frame) {
    if (!gl_) gl_ = std::make_unique<Gl>(output_, live_);
    if (!gl_->picture || gl_->picture->layout() != frame.layout) gl_->picture.emplace(frame.layout);
    gl_->picture->upload(frame);
    return *gl_;
}

Size Darkroom::surface_size(ViewMode mode) const {
    return {mode == ViewMode::both ? divide_up(output_.width, 2) : output_.width, output_.height};
}

void Darkroom::include_in_range(const Exposure& exposure) {
    Gl& gl = upload(exposure.frame);
    gl.surface.include_in_range(*gl.picture, exposure.view);
}

void Darkroom::forget_range() {
    if (gl_) gl_->surface.forget_range();
}

void Darkroom::expose(Exposure& exposure, const std::function<void(double)>& progress) {
    if (exposure.view.mode == ViewMode::flat) return;
    Gl& gl = upload(exposure.frame);
    exposure.image = gl.surface.render(surface_size(exposure.view.mode), supersampling_, *gl.picture, exposure.view,
                                       exposure.annotation.layer, progress);
}

output::ImageView Darkroom::develop(Exposure& exposure) const {
    auto& [frame, view, annotation, image] = exposure;
    if (view.mode == ViewMode::flat) {
        const bool as_painted = frame.layout.format == PixelFormat{} && frame.layout.size == output_ && !view.flip &&
                                !annotation.layer && annotation.legend.empty();
        if (as_painted) return {output_, reinterpret_cast<const Rgba*>(frame.picture.data())};
        image = flat_picture(exposure, output_);
    } else if (image.size.width < output_.width) {
        image =
            joined(flat_picture(exposure, {output_.width - image.size.width, output_.height}), image, Joining::across);
    }
    output::draw_legend(image, annotation.legend);
    return image;
}

}  // namespace wf::studio
