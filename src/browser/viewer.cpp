#include "browser/viewer.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <cmath>

#include "browser/patch.hpp"
#include "picture/cell_text.hpp"
#include "picture/values.hpp"
#include "render/context.hpp"
#include "render/gl_api.hpp"
#include "studio/live/framing.hpp"
#include "web/picture_parts.hpp"

namespace wf::browser {

Reply Viewer::take_patch(const Json& request, std::span<const std::byte> patch) {
    uploaded_ = false;
    return {{{"agrees", apply_patch(patch, request.at("first"), frame_)}}};
}

Reply Viewer::take_overlay(std::span<const std::byte> layer) {
    overlay_.reset();
    if (layer.empty()) return {};
    auto read = std::make_shared<OverlayLayer>();
    web::Archive archive(layer);
    archive(*read);
    overlay_ = std::move(read);
    return {};
}

Placement Viewer::placement(const View& view) const {
    const Size size = frame_.layout.size;
    return moved_ ? moved_->kept_in_view(size, canvas_)
                  : studio::fit_with_overlay(size, overlay_.get(), view.flip, canvas_);
}

void Viewer::draw_with_gl(const View& view, Backdrop backdrop, const std::string& renderer) {
    // The frame that has them is on its way.
    if (frame_.layout.has_heights && needs_heights(view) && frame_.heights.empty()) return;
    if (!picture_ || picture_->layout() != frame_.layout) picture_.emplace(frame_.layout);
    if (!std::exchange(uploaded_, true)) picture_->upload(frame_);
    if (!target_) target_.emplace();
    target_->resize(canvas_);
    if (shows_surface(view.mode)) {
        if (!surface_) surface_.emplace(render::SurfaceQuality::live(render::is_software_renderer(renderer)));
        surface_->draw(*target_, *picture_, view, overlay_, backdrop);
    } else {
        if (!flat_) flat_.emplace();
        flat_->draw(*target_, *picture_, view, placement(view), overlay_, backdrop);
    }
    // A target's first row is its top, and a canvas's its bottom.
    const auto [width, height] = canvas_;
    glBindFramebuffer(GL_READ_FRAMEBUFFER, target_->framebuffer());
    glBlitFramebuffer(0, 0, width, height, 0, height, width, 0, GL_COLOR_BUFFER_BIT, GL_NEAREST);
    glBindFramebuffer(GL_READ_FRAMEBUFFER, 0);
}

Reply Viewer::draw(const Json& request) {
    const View view = frame_of(slide_, request).view;
    canvas_ = size_of(request.at("size"));
    if (const Json& renderer = request.at("renderer"); !renderer.is_null())
        draw_with_gl(view, backdrop_of(request), renderer);
    const Layout& layout = frame_.layout;
    const Placement placed = placement(view);
    const Range range = colour_range(layout, view);
    return {{{"placement", {{"zoom", placed.zoom}, {"left", placed.left}, {"top", placed.top}}},
             {"size", {layout.size.width, layout.size.height}},
             {"colours", !layout.colour_mapped() ? Json()
                                                 : Json{{"title", ""},
                                                        {"stops", stops_of(view.colormap)},
                                                        {"low", fmt::format("{:.4g}", range.low)},
                                                        {"high", fmt::format("{:.4g}", range.high)},
                                                        {"swatches", Json::array()}}}}};
}

Reply Viewer::image(const Json& request) const {
    const Image image = to_image(frame_, frame_of(slide_, request).view, backdrop_of(request));
    const auto bytes = std::as_bytes(std::span(image.pixels));
    return {{image.size.width, image.size.height}, {bytes.begin(), bytes.end()}};
}

Reply Viewer::move(const Json& request) {
    View view = frame_of(slide_, request).view;
    const Json& action = request.at("action");
    const auto kind = action.at("kind").get<std::string>();
    if (kind == "fit") {
        moved_.reset();
        view.camera = slide_.opening.view.camera;
    } else if (kind == "drag") {
        const Point by = point_of(action.at("by"));
        const auto height = static_cast<float>(canvas_.height);
        if (shows_surface(view.mode))
            view.camera = render::orbited(view.camera, {by.x / height, by.y / height});
        else
            moved_ = placement(view).panned(by);
    } else if (const double factor = action.at("factor"); shows_surface(view.mode)) {
        view.camera = render::dollied(view.camera, static_cast<float>(4 * std::log2(factor)));
    } else {
        moved_ = placement(view).zoomed(factor, point_of(action.at("at")));
    }
    return {json_of(view)};
}

Reply Viewer::pick(const Json& request) const {
    const View view = frame_of(slide_, request).view;
    const Layout& layout = frame_.layout;
    const Point at = point_of(request.at("at"));
    const std::optional<Pixel> pixel = !shows_surface(view.mode) ? placement(view).pixel_at(at, layout.size, view.flip)
                                       : surface_                ? surface_->pixel_at(at)
                                                                 : std::nullopt;
    if (!pixel || !layout.holds(pixel->x, pixel->y)) return {Json()};
    const PixelFormat format = layout.format;
    const std::size_t number = Size{layout.size.width, pixel->y}.area() + static_cast<std::size_t>(pixel->x);
    std::vector<std::string> channels(format.channels);
    for (std::size_t channel = 0; channel < channels.size(); ++channel)
        channels[channel] =
            number_text(format.element, &frame_.picture[number * format.bytes() + channel * format.element_bytes()]);
    const std::string place =
        layout.of_array ? fmt::format("Element {}", number) : fmt::format("Pixel ({}, {})", pixel->x, pixel->y);
    return {{{"pixel", {pixel->x, pixel->y}}, {"words", fmt::format("{}: {}", place, fmt::join(channels, ", "))}}};
}

}  // namespace wf::browser
