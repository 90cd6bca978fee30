#include "studio/export/frame_renderer.hpp"

#include <algorithm>
#include <utility>

#include "diagram/diagram.hpp"
#include "export/flat.hpp"
#include "export/painting.hpp"
#include "export/plot.hpp"
#include "render/context.hpp"
#include "render/surface_view.hpp"
#include "studio/inspect/grid_labels.hpp"
#include "studio/live/framing.hpp"

namespace wf::studio {
namespace {

/// At the picture's own size nothing is scaled; at any other, there is room for the spare threads past its edge.
const OverlayLayer* layer_to_fit(const PendingFrame& pending, Size room) {
    return pending.frame.layout.size == room ? nullptr : pending.annotation.layer.get();
}

Image flat_picture(const PendingFrame& pending, Size room, Backdrop backdrop) {
    const View& view = pending.view;
    Image image = to_image(pending.frame, view, backdrop);
    const Placement placement = fit_with_overlay(image.size, layer_to_fit(pending, room), view.flip, room);
    if (pending.annotation.layer || view.contours || image.size != room) {
        const output::Contours contours(pending.frame, view);
        image = output::draw_flat(image, pending.annotation.layer.get(), view.flip, placement, room, backdrop,
                                  view.contours ? &contours : nullptr);
    }
    if (const auto& labels = pending.annotation.labels) {
        const Area whole{0, 0, static_cast<float>(room.width), static_cast<float>(room.height)};
        paint_labels(labels->lay_out({placement, whole, view.flip, pending.page.value().em}), image);
    }
    output::mark_plotted(image, {.size = room}, placement, pending.frame.layout, view);
    return image;
}

/// A part that fills the page becomes the page, since a large picture is costly to copy.
void paste(Image& page, Size whole, Image part, output::Box box, Backdrop backdrop) {
    if (part.size == whole) {
        page = std::move(part);
        return;
    }
    if (page.size != whole) {
        page.size = whole;
        page.pixels.assign(whole.area(), backdrop.colour);
    }
    for (int y = 0; y < part.size.height; ++y) std::ranges::copy(part.row(y), &page.at(box.left, box.top + y));
}

}  // namespace

struct FrameRenderer::Gl {
    Gl(Size output, bool live)
        : surface(live ? render::SurfaceQuality::live() : render::SurfaceQuality::exported(output)) {}

    render::HeadlessContext context;
    render::SurfaceView surface;
    std::optional<render::Picture> picture;
};

FrameRenderer::FrameRenderer(Size output, int supersampling, Backdrop backdrop, bool live)
    : output_(output), supersampling_(supersampling), backdrop_(backdrop), live_(live) {}
FrameRenderer::~FrameRenderer() = default;

FrameRenderer::Gl& FrameRenderer::upload(const Frame& frame) {
    if (!gl_) gl_ = std::make_unique<Gl>(output_, live_);
    if (!gl_->picture || gl_->picture->layout() != frame.layout) gl_->picture.emplace(frame.layout);
    gl_->picture->upload(frame);
    return *gl_;
}

void FrameRenderer::include_in_range(const PendingFrame& pending) {
    history_.include_in_range(read_values(pending.frame, pending.view), pending.frame.layout, pending.view);
    if (pending.view.mode == ViewMode::flat) return;
    Gl& gl = upload(pending.frame);
    gl.surface.include_in_range(*gl.picture, pending.view);
}

void FrameRenderer::remember(const PendingFrame& pending) {
    history_.add(read_values(pending.frame, pending.view), pending.seconds, pending.frame.layout, pending.view);
}

void FrameRenderer::forget_scene() {
    history_ = {};
    if (gl_) gl_->surface.forget_range();
}

void FrameRenderer::prepare(PendingFrame& pending, const std::function<void(double)>& progress) {
    if (pending.snapshot) return;
    remember(pending);
    pending.plots = history_.plots();
    if (!first_legend_) first_legend_ = pending.annotation.legend;
    const OverlayLayer* layer = layer_to_fit(pending, output_);
    const output::Page& page =
        pending.page.emplace(output_, layer ? layer->size : pending.frame.layout.size, pending.view, *first_legend_);
    if (pending.view.mode == ViewMode::flat) return;
    Gl& gl = upload(pending.frame);
    pending.image = gl.surface.render(page.surface.size, supersampling_, *gl.picture, pending.view,
                                      pending.annotation.layer, progress, backdrop_);
}

output::ImageView FrameRenderer::compose(PendingFrame& pending) const {
    auto& [frame, view, annotation, seconds, snapshot, places, plots, image] = pending;
    if (snapshot) {
        const diagram::DiagramOptions options{
            .size = output_, .backdrop = backdrop_, .view = view.memory, .colours = view};
        return image = output::paint(diagram::draw_diagram(snapshot, options).drawing, backdrop_);
    }
    const bool as_painted = view.mode == ViewMode::flat && frame.layout.format == PixelFormat{} &&
                            frame.layout.size == output_ && frame.layout.length == 0 && !view.flip && !view.contours &&
                            plots.empty() && !annotation.layer && annotation.legend.empty() && !backdrop_.transparent();
    if (as_painted) return {output_, reinterpret_cast<const Rgba*>(frame.picture.data())};

    const output::Page& page = places.value();
    Image surface = std::exchange(image, {});
    if (view.mode != ViewMode::flat) paste(image, output_, std::move(surface), page.surface, backdrop_);
    if (page.flat.size.area() > 0)
        paste(image, output_, flat_picture(pending, page.flat.size, backdrop_), page.flat, backdrop_);
    for (std::size_t index = 0; index < page.plots.size(); ++index)
        output::draw_plot(image, page.plots[index], plots.at(index), page.em, backdrop_);
    output::draw_legend(image, page.key, annotation.legend, page.key_shape, page.em, backdrop_, page.key_over_picture);
    return image;
}

}  // namespace wf::studio
