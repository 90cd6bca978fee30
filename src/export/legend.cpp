#include "export/legend.hpp"

#include <algorithm>
#include <cmath>

namespace wf::output {
namespace {

// In ems.
constexpr float legend_margin = 0.6F;
constexpr float legend_line = 1.35F;
constexpr float legend_bar = 7;
constexpr float bar_gap = 0.4F;

/// Where the title, the bar and the swatches start, for those that there are. All is in ems.
struct LegendPlaces {
    LegendPlaces(const Legend& legend, LegendShape shape, float room) {
        Point pen{legend_margin, legend_margin / 2};
        const auto place = [&](float width) {
            if (!entries.empty() && (shape == LegendShape::column || pen.x + width + legend_margin > room))
                pen = {legend_margin, pen.y + legend_line};
            entries.push_back(pen);
            size = {std::max(size.x, pen.x + width + legend_margin), pen.y + legend_line + legend_margin / 2};
            pen.x += width + 1;
        };
        if (!legend.title.empty()) place(text_width(legend.title));
        if (!legend.colormap.empty())
            place(text_width(legend.low) + legend_bar + 2 * bar_gap + text_width(legend.high));
        for (const Legend::Swatch& swatch : legend.swatches) place(legend_line + text_width(swatch.meaning));
    }

    std::vector<Point> entries;
    Point size;
};

}  // namespace

Size legend_size(const Legend& legend, LegendShape shape, float em, int width) {
    const Point size = LegendPlaces(legend, shape, static_cast<float>(width) / em).size;
    return {static_cast<int>(std::ceil(size.x * em)), static_cast<int>(std::ceil(size.y * em))};
}

void draw_legend(Image& image, Box box, const Legend& legend, LegendShape shape, float em, Backdrop backdrop,
                 bool over_picture) {
    constexpr float least_em = 9;
    const auto fits = [&] {
        const Size size = legend_size(legend, shape, em, box.size.width);
        return size.width <= box.size.width && size.height <= box.size.height;
    };
    while (em >= least_em && !fits()) em *= 0.96F;
    if (legend.empty() || em < least_em) return;

    const LegendPlaces places(legend, shape, static_cast<float>(box.size.width) / em);
    const float top = static_cast<float>(box.size.height) - places.size.y * em;
    const Ink ink = backdrop.ink();
    Canvas canvas(image, box, backdrop);
    if (over_picture) {
        canvas.fill({0, top}, {places.size.x * em, places.size.y * em},
                    {backdrop.colour.r, backdrop.colour.g, backdrop.colour.b, 225});
    }
    auto entry = places.entries.begin();
    const auto at = [&](float across, float down) {
        return Point{(entry->x + across) * em, top + (entry->y + down) * em};
    };
    // Outlined, or a colour like the backdrop's could not be seen.
    const auto sample = [&](float across, float width, const std::function<Rgba(Point)>& colour) {
        const float edge = std::max(std::round(em / 20), 1.0F);
        const Point corner = at(across, 0.22F);
        canvas.fill({corner.x - edge, corner.y - edge}, {width * em + 2 * edge, 0.85F * em + 2 * edge}, ink.line);
        canvas.shade(corner, {width * em, 0.85F * em}, colour);
    };
    if (!legend.title.empty()) {
        canvas.write(legend.title, at(0, 1), em, ink.title);
        ++entry;
    }
    if (!legend.colormap.empty()) {
        const Colormap& map = Colormap::named(legend.colormap);
        const float start = text_width(legend.low) + bar_gap;
        canvas.write(legend.low, at(0, 1), em, ink.text);
        sample(start, legend_bar, [&](Point within) { return map.lookup(within.x, {0, 1}); });
        canvas.write(legend.high, at(start + legend_bar + bar_gap, 1), em, ink.text);
        ++entry;
    }
    for (const Legend::Swatch& swatch : legend.swatches) {
        sample(0, 0.85F, [&](Point) { return Rgba{swatch.colour.r, swatch.colour.g, swatch.colour.b}; });
        canvas.write(swatch.meaning, at(legend_line, 1), em, ink.text);
        ++entry;
    }
}

}  // namespace wf::output
