#include "picture/drawing.hpp"

#include <algorithm>
#include <cmath>

#include "core/text.hpp"

namespace wf {
namespace {

Area on_pixels(Area area) {
    return {std::round(area.left), std::round(area.top), std::round(area.right), std::round(area.bottom)};
}

}  // namespace

Area Area::within(const Area& other) const {
    return {std::max(left, other.left), std::max(top, other.top), std::min(right, other.right),
            std::min(bottom, other.bottom)};
}

Area Area::cut_top(float height) {
    const float old = std::exchange(top, std::min(top + height, bottom));
    return {left, old, right, top};
}

Area Area::cut_bottom(float height) {
    const float old = std::exchange(bottom, std::max(bottom - height, top));
    return {left, bottom, right, old};
}

Area Area::cut_left(float width) {
    const float old = std::exchange(left, std::min(left + width, right));
    return {old, top, left, bottom};
}

Area Area::cut_right(float width) {
    const float old = std::exchange(right, std::max(right - width, left));
    return {right, top, old, bottom};
}

std::string Lettering::shortened(std::string text, float most) const {
    if (width(text) <= most) return text;
    float used = width("…");
    std::size_t end = 0;
    while (end < text.size()) {
        std::size_t next = end + 1;
        while (next < text.size() && continues_character(text[next])) ++next;
        used += width(std::string_view(text).substr(end, next - end));
        if (used > most) break;
        end = next;
    }
    return end == 0 ? "" : text.substr(0, end) + "…";
}

void Drawing::fill(Area area, Rgba colour) {
    area = on_pixels(area.within(whole()));
    if (!area.empty() && colour.a != 0) shapes_.emplace_back(Fill{area, colour});
}

void Drawing::outline(Area area, float width, Rgba colour) {
    area = on_pixels(area);
    width = std::max(std::round(width), 1.0F);
    for (const Area& side : {area.cut_top(width), area.cut_bottom(width), area.cut_left(width), area.cut_right(width)})
        fill(side, colour);
}

void Drawing::line(Point from, Point to, float width, Rgba colour) {
    shapes_.emplace_back(Line{from, to, width, colour});
}

float Drawing::write(std::string text, Point place, Lettering lettering) {
    const float end = place.x + (1 - lettering.align) * lettering.width(text);
    const float digit_height = lettering.face == Face::mono ? 0.62F : 0.7F;
    if (!text.empty())
        shapes_.emplace_back(
            Words{std::move(text), {place.x, std::round(place.y + digit_height / 2 * lettering.em)}, lettering});
    return end;
}

void Drawing::stretch(Image image, Area area) {
    area = on_pixels(area);
    if (!area.empty()) shapes_.emplace_back(Pixels{area, std::make_shared<const Image>(std::move(image))});
}

void Drawing::clip(Area area) { shapes_.emplace_back(Clip{on_pixels(area.within(whole()))}); }

}  // namespace wf
