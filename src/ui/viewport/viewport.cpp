#include "ui/viewport/viewport.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <cmath>
#include <span>
#include <utility>

#include "studio/live/colour_fit.hpp"
#include "studio/live/framing.hpp"
#include "ui/viewport/array_text.hpp"
#include "ui/viewport/printed_text.hpp"
#include "widgets/widgets.hpp"

namespace wf::ui {
namespace {

void show_target(const render::RenderTarget& target) {
    ImGui::GetWindowDrawList()->AddImage(static_cast<ImTextureID>(target.texture()), ImGui::GetItemRectMin(),
                                         ImGui::GetItemRectMax());
}

std::string describe_pixel(const render::Picture& picture, Pixel pixel) {
    const render::PixelValue value = picture.read_pixel(pixel.x, pixel.y);
    const PixelFormat format = picture.layout().format;
    const std::string place = fmt::format("({}, {})", pixel.x, pixel.y);
    if (value.height) return fmt::format("{} = {:.4g}", place, *value.height);
    if (format.channels == 1) return fmt::format("{} = {:.6g}", place, value.channels[0]);
    return fmt::format("{} = {} {:.4g}", place, format.bgr ? "bgr" : "rgb",
                       fmt::join(std::span(value.channels).first(3), " "));
}

std::string describe_element(const render::Picture& picture, const Array& array, Pixel cell) {
    const std::vector<std::string> texts = picture.read_pixel(cell.x, cell.y).texts;
    const std::string name = array.element_name(std::int64_t{cell.y} * picture.layout().size.width + cell.x) +
                             shown_part_of(array, picture.layout().format.channels);
    if (texts.size() == 1) return fmt::format("{} = {}", name, texts.front());
    return fmt::format("{} = {{{}}}", name, fmt::join(texts, ", "));
}

/// Leaves room for the indices, and keeps the cells of a short array from filling the view.
Placement fit_array(const Array& array, Size cells, const OverlayLayer* overlay, bool flip, Size target) {
    const Size margins = in_pixels(index_margins(array));
    const Size gap = in_pixels({em(0.5F), em(0.5F)});
    const int largest_cell = in_pixels({em(7), 0}).width;
    const Size whole{std::max(cells.width, overlay ? overlay->size.width : 0),
                     std::max(cells.height, overlay ? overlay->size.height : 0)};
    const Size room{std::min(target.width - margins.width - 2 * gap.width, whole.width * largest_cell),
                    std::min(target.height - margins.height - 2 * gap.height, whole.height * largest_cell)};
    Placement placement = studio::fit_with_overlay(cells, overlay, flip, room);
    placement.left += std::floor((target.width + margins.width - room.width) / 2.0);
    placement.top += std::floor((target.height + margins.height - room.height) / 2.0);
    return placement;
}

/// At the top of the views, in the middle.
void draw_preview_label(ImVec2 corner, ImVec2 room, bool dragging) {
    const char* const words =
        dragging ? "Preview: let go for the exact picture" : "Preview: painting the exact picture…";
    const ImVec2 extent = ImGui::CalcTextSize(words);
    const ImVec2 size(extent.x + em(1.2F), extent.y + em(0.5F));
    const ImVec2 min(std::round(corner.x + std::max(room.x - size.x, 0.0F) / 2), corner.y + em(0.4F));
    const ImVec2 max(min.x + size.x, min.y + size.y);
    ImDrawList& draw = *ImGui::GetWindowDrawList();
    draw.AddRectFilled(min, max, colour::faded(colour::panel, 0.9F), em(0.3F));
    draw.AddRect(min, max, colour::accent, em(0.3F));
    draw.AddText({min.x + em(0.6F), min.y + em(0.25F)}, colour::text, words);
    landmark_at("preview", min, size, words);
}

}  // namespace

void Viewport::draw(ImVec2 size, studio::LiveScene& live, studio::Document& document,
                    const std::shared_ptr<const OverlayLayer>& overlay, const ToolList& tools) {
    hovered_.reset();
    if (std::exchange(identity_, document.identity()) != document.identity()) {
        placement_.reset();
        follow_view = false;
        fits_colours_ = false;
    }
    const studio::ShownFrame& shown = live.shown();
    if (shown.prints_only() && !document.held) return printed_page(shown.report.printed, size);
    if (!shown.picture) {
        draw_placeholder(size, document.held     ? "This scene has not been run."
                               : live.building() ? "Compiling…"
                               : !live.settled() ? "Running the kernel…"
                                                 : "This scene cannot run.");
        return;
    }
    if (std::exchange(picture_size_, shown.picture->layout().size) != picture_size_) placement_.reset();

    View& view = document.view;
    const bool has_values = shown.heights == shown.picture->layout().has_heights && !shown.preview;
    if (has_values && std::exchange(fits_colours_, false)) {
        if (const std::optional<Range> range = studio::fitted_colours(shown.picture->download()))
            view.range = range;
        else
            toast("The values are nearly all the same, so there is nothing to spread.");
    }
    const Rect whole{{}, size};
    places_ = view.mode != ViewMode::both ? ViewPlaces{whole, whole}
              : follow_view               ? halves_of(size, size.x > size.y ? Joining::across : Joining::down)
              : shown.array->pixels       ? share_stage(size, picture_size_)
                                          : best_halves(size, picture_size_);  // An array's numbers need the room.
    if (follow_view && shown.array->pixels) document.settings.size = in_pixels(places_.flat.size());
    const ImVec2 corner = ImGui::GetCursorScreenPos();
    if (view.mode == ViewMode::both)
        ImGui::GetWindowDrawList()->AddRectFilled(corner, {corner.x + size.x, corner.y + size.y},
                                                  to_colour(backdrop.colour));
    if (view.mode != ViewMode::flat) {
        ImGui::SetCursorScreenPos({corner.x + places_.surface.min.x, corner.y + places_.surface.min.y});
        if (places_.inset) ImGui::SetNextItemAllowOverlap();
        draw_surface(places_.surface.size(), live, view, overlay, tools);
    }
    if (view.mode != ViewMode::surface) {
        const ImVec2 min(corner.x + places_.flat.min.x, corner.y + places_.flat.min.y);
        const ImVec2 max(corner.x + places_.flat.max.x, corner.y + places_.flat.max.y);
        ImGui::SetCursorScreenPos(min);
        draw_flat(places_.flat.size(), live, view, overlay, tools);
        if (places_.inset) ImGui::GetWindowDrawList()->AddRect(min, max, colour::line);
    }
    live.wants_heights = hovered_.has_value() || fits_colours_;
    if (shown.preview) draw_preview_label(corner, size, ImGui::IsMouseDown(ImGuiMouseButton_Left));
    if (hovered_ && has_values) {
        draw_readout(shown.array->pixels ? describe_pixel(*shown.picture, *hovered_)
                                         : describe_element(*shown.picture, *shown.array, *hovered_),
                     places_.inset);
    }
}

Pointer Viewport::free_pointer(const char* name, ImVec2 size, bool scene_reads_mouse) const {
    const Pointer pointer = read_pointer(name, size, scene_reads_mouse);
    return handles_.held() ? Pointer{} : pointer;
}

void Viewport::draw_flat(ImVec2 size, studio::LiveScene& live, const View& view,
                         const std::shared_ptr<const OverlayLayer>& overlay, const ToolList& tools) {
    const studio::ShownFrame& shown = live.shown();
    const Pointer pointer = free_pointer("2D view", size, shown.program->scene.uses_mouse);
    const Size pixels = in_pixels(size);
    const Array& array = *shown.array;
    Placement placement =
        placement_.value_or(array.pixels ? studio::fit_with_overlay(picture_size_, overlay.get(), view.flip, pixels)
                                         : fit_array(array, picture_size_, overlay.get(), view.flip, pixels));
    if (pointer.wheel != 0) placement_ = placement.zoomed(std::pow(1.25, pointer.wheel), *pointer.at);
    if (pointer.drag != Point{}) placement_ = placement.panned(pointer.drag);
    if (placement_) placement_ = placement = placement_->kept_in_view(picture_size_, pixels);

    View drawn = flat_settings(view);
    // The frame under way when contours were switched on has no heights.
    drawn.contours = view.contours && shown.heights == shown.picture->layout().has_heights;
    Contents contents{shown.serial, std::move(drawn), pixels, placement, overlay, backdrop};
    if (contents != flat_.contents) {
        flat_.target.resize(pixels);
        flat_.renderer.draw(flat_.target, *shown.picture, contents.view, placement, overlay, backdrop);
        flat_.contents = std::move(contents);
    }
    show_target(flat_.target);

    const ImVec2 min = ImGui::GetItemRectMin();
    const float density = pixel_density();
    PictureArea area{
        *ImGui::GetWindowDrawList(),
        min,
        ImGui::GetItemRectMax(),
        picture_size_,
        view.flip,
        {min.x + static_cast<float>(placement.left) / density, min.y + static_cast<float>(placement.top) / density},
        static_cast<float>(placement.zoom) / density};
    const ImVec2 extent(picture_size_.width * area.zoom, picture_size_.height * area.zoom);
    landmark_at("picture", area.origin, extent, to_string(picture_size_));
    area.draw.PushClipRect(area.min, area.max, true);
    // Or a black edge, where no thread painted, could not be told from the backdrop.
    area.draw.AddRect({area.origin.x - 1, area.origin.y - 1},
                      {area.origin.x + extent.x + 1, area.origin.y + extent.y + 1},
                      colour::faded(colour::muted, 0.55F));
    if (!array.pixels) area.number_height = cell_labels_.draw(area, shown, view, overlay != nullptr);
    tools.each([&](Tool& tool) { tool.over_picture(area); });
    if (!array.pixels) draw_indices(area, array);
    area.draw.PopClipRect();
    handles_.draw(area, tools, !places_.inset);

    if (pointer.at) hovered_ = placement.pixel_at(*pointer.at, picture_size_, view.flip);
    if (hovered_ && !shown.picture->layout().holds(hovered_->x, hovered_->y)) hovered_.reset();
    if (!hovered_) return;
    if (array.pixels) live.mouse = Point{static_cast<float>(hovered_->x), static_cast<float>(hovered_->y)};
    if (pointer.clicked) tools.each([&](Tool& tool) { tool.pixel_clicked(*hovered_); });
}

void Viewport::draw_surface(ImVec2 size, studio::LiveScene& live, View& view,
                            const std::shared_ptr<const OverlayLayer>& overlay, const ToolList& tools) {
    const studio::ShownFrame& shown = live.shown();
    const Pointer pointer = free_pointer("3D view", size, false);
    const Size pixels = in_pixels(size);
    const auto height = static_cast<float>(pixels.height);
    if (pointer.drag != Point{})
        view.camera = render::orbited(view.camera, {pointer.drag.x / height, pointer.drag.y / height});
    if (pointer.wheel != 0) view.camera = render::dollied(view.camera, pointer.wheel);

    if (!surface_) surface_.emplace();
    // The frame under way when the view was switched on has no heights.
    if (shown.heights || !shown.picture->layout().has_heights) {
        if (std::exchange(ranged_program_, shown.program) != shown.program) surface_->renderer.forget_range();
        if (std::exchange(ranged_array_, shown.array->name) != shown.array->name) surface_->renderer.forget_range();
        Contents contents{shown.serial, view, pixels, {}, overlay, backdrop};
        if (contents != surface_->contents) {
            surface_->target.resize(pixels);
            surface_->renderer.draw(surface_->target, *shown.picture, view, overlay, backdrop);
            surface_->contents = std::move(contents);
        }
    }
    if (surface_->contents.size != pixels) return;
    show_target(surface_->target);
    const SurfaceArea area{ImGui::GetItemRectMin(), ImGui::GetItemRectMax(), picture_size_, view.flip,
                           render::SurfaceSpace(picture_size_, view, pixels)};
    handles_.draw(area, shown, surface_->renderer.range(), tools);

    const std::optional<Pixel> under = pointer.at ? surface_->renderer.pixel_at(*pointer.at) : std::nullopt;
    if (!under || under->x >= picture_size_.width || under->y >= picture_size_.height) return;
    if (!shown.picture->layout().holds(under->x, under->y)) return;
    hovered_ = under;
    if (shown.array->pixels) live.mouse = Point{static_cast<float>(under->x), static_cast<float>(under->y)};
    if (pointer.clicked) tools.each([&](Tool& tool) { tool.pixel_clicked(*under); });
}

void Viewport::draw_zoom(const studio::ShownFrame& shown, View& view) {
    if (!shown.picture) return;
    // The size of a cell in pixels means nothing for an array.
    const std::string label = view.mode == ViewMode::surface ? "Reset###Reset view"
                              : !shown.array->pixels
                                  ? "Fit###Reset view"
                                  : fmt::format("{:.0f}%###Reset view", flat_.contents.placement.zoom * 100);
    ImGui::PushStyleVarX(ImGuiStyleVar_FramePadding, 0);
    const bool clicked =
        button(label.c_str(), "The wheel zooms; a drag pans or orbits. Click to fit the view again (0).", Look::quiet,
               em(3.5F));
    ImGui::PopStyleVar();
    if (clicked) reset(shown, view);
}

void Viewport::draw_colour_legend(const studio::ShownFrame& shown, const View& view, bool offers_fit) {
    // An overlay changes the colours, and has a legend of its own.
    if (!shown.picture || !shown.picture->layout().colour_mapped() || view.overlay != Overlay::none) return;
    if (ImGui::GetCursorPosY() > ImGui::GetCursorStartPos().y) same_line_if_fits(em(9));
    ImGui::AlignTextToFramePadding();
    const Range range = view.range.value_or(shown.picture->layout().range);
    const auto end_text = [](double end) {
        return end == std::round(end) && std::abs(end) < 1e7 ? fmt::format("{:.0f}", end) : fmt::format("{:.3g}", end);
    };
    const float room = ImGui::GetContentRegionAvail().x;
    const bool has_button = offers_fit && room >= em(15);
    legend(Colormap::named(view.colormap), end_text(range.low), end_text(range.high), {},
           std::min(em(15), room - (has_button ? em(6.5F) : 0)));
    landmark("colour bar", fmt::format("{}..{}", end_text(range.low), end_text(range.high)));
    if (!has_button) return;
    ImGui::SameLine();
    if (button("Fit colours", "Spreads the colours over the values that the picture has now.", Look::quiet))
        fits_colours_ = true;
}

void Viewport::reset(const studio::ShownFrame& shown, View& view) {
    placement_.reset();
    if (shown.program) view.camera = shown.program->scene.view.camera;
    ranged_program_.reset();
    if (surface_) surface_->contents.serial = 0;
}

Image Viewport::screenshot(const studio::ShownFrame& shown, const View& view) const {
    if (!shown.picture)
        throw Error(shown.prints_only() ? "A screenshot is of a picture or an array. Save printed text under Export."
                                        : "There is no picture to save yet.");
    if (view.mode == ViewMode::flat || !surface_) {
        const bool as_on_screen = placement_ || flat_.contents.overlay || view.contours || !shown.array->pixels;
        return as_on_screen ? flat_.target.read() : to_image(shown.picture->download(), view);
    }
    if (view.mode == ViewMode::surface) return surface_->target.read();
    return stage_image(places_, pixel_density(), flat_.target.read(), surface_->target.read(), backdrop.colour);
}

}  // namespace wf::ui
