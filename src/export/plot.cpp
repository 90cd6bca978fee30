#include "export/plot.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <vector>

#include "picture/border_scale.hpp"

namespace wf::output {
namespace {

void draw_curves(Canvas& canvas, const Plot& plot, const std::function<Point(double, double)>& place, float width,
                 Backdrop backdrop) {
    const Curves& curves = plot.curves;
    for (std::size_t channel = 0; channel < curves.channels.size(); ++channel) {
        const Rgba colour = curve_colour(channel, curves.channels.size(), backdrop);
        std::vector<Point> points;
        points.reserve(curves.places.size());
        for (std::size_t index = 0; index < curves.places.size(); ++index)
            points.push_back(place(curves.places[index], curves.channels[channel][index]));
        canvas.stroke(points, width, colour);
        for (const Point& point : std::span(points).last(plot.dots)) canvas.stroke({&point, 1}, 2.6F * width, colour);
    }
}

}  // namespace

void draw_plot(Image& image, Box box, const Plot& plot, float em, Backdrop backdrop) {
    const Ink ink = backdrop.ink();
    const float small = 0.9F * em;
    const float top = 2.1F * em;
    const float bottom = static_cast<float>(box.size.height) - 1.8F * em;
    const Axis up = plot.up_axis((bottom - top) / (1.5F * em));
    // At least as wide as the usual numbers, so that the plot stays still when its axis grows in a film.
    float widest = text_width("-0.5");
    for (const double value : up.ticks()) widest = std::max(widest, text_width(up.tick_text(value)));
    const float left = widest * small + 1.2F * em;
    const float right = static_cast<float>(box.size.width) - (text_width(plot.curves.axis) + 1.7F) * em;
    if (right - left < em || bottom - top < em) return;
    const Axis across = plot.across_axis((right - left) / (4 * em));
    const auto place = [&](double x, double y) {
        return Point{std::lerp(left, right, (across.position(x) + 1) / 2),
                     std::lerp(bottom, top, (up.position(y) + 1) / 2)};
    };

    Canvas canvas(image, box, backdrop);
    const float thin = std::max(std::round(em / 18), 1.0F);
    const Rgba grid{ink.line.r, ink.line.g, ink.line.b, 56};
    for (const double value : up.ticks()) {
        const float y = place(plot.across.low, value).y;
        const std::string text = up.tick_text(value);
        canvas.fill({left, y - thin / 2}, {right - left, thin}, grid);
        canvas.write(text, {left - (text_width(text) + 0.5F) * small, y + 0.35F * small}, small, ink.text);
    }
    for (const double value : across.ticks()) {
        const float x = place(value, plot.up.low).x;
        const std::string text = across.tick_text(value);
        canvas.fill({x - thin / 2, top}, {thin, bottom - top}, grid);
        canvas.write(text, {x - text_width(text) * small / 2, bottom + 1.25F * small}, small, ink.text);
    }
    canvas.fill({left - thin / 2, top}, {thin, bottom - top}, ink.line);
    canvas.fill({left - thin / 2, bottom - thin / 2}, {right - left, thin}, ink.line);
    canvas.write(plot.title, {left, 1.35F * em}, std::min(em, (right - left) / text_width(plot.title)), ink.title);
    canvas.write(plot.curves.axis, {right + 0.7F * em, bottom + 0.3F * em}, em, ink.title);
    draw_curves(canvas, plot, place, 0.12F * em, backdrop);
}

void mark_plotted(Image& image, Box box, const Placement& placement, const Layout& layout, const View& view) {
    Canvas canvas(image, box, {});
    const auto place = [&](Point at) {
        const double down = view.flip ? static_cast<float>(layout.size.height) - at.y : at.y;
        return Point{static_cast<float>(std::round(placement.left) + at.x * placement.zoom),
                     static_cast<float>(std::round(placement.top) + down * placement.zoom)};
    };
    // As on the surface: white with dark edges, which shows on any colour.
    const auto mark = [&](std::span<const Point> points, float width) {
        canvas.stroke(points, (width + 2.2F) * line_scale(box.size), {10, 10, 10, 190});
        canvas.stroke(points, width * line_scale(box.size), {255, 255, 255});
    };
    if (view.section) {
        const SectionPath path(layout, *view.section);
        mark(std::array{place(path.from), place(path.to)}, 2.2F);
    }
    if (view.watch) {
        const Pixel pixel = pixel_of(*view.watch, layout.size);
        mark(std::array{place({static_cast<float>(pixel.x) + 0.5F, static_cast<float>(pixel.y) + 0.5F})}, 8);
    }
}

}  // namespace wf::output
