#include "ui/plots/plot_handles.hpp"

#include <algorithm>
#include <cmath>

#include "picture/section.hpp"

namespace wf::ui {
namespace {

/// Four decimals keep a saved scene readable.
Point rounded_fractions(Point fractions) {
    const auto rounded = [](float fraction) { return std::round(std::clamp(fraction, 0.0F, 1.0F) * 1e4F) / 1e4F; };
    return {rounded(fractions.x), rounded(fractions.y)};
}

Point fractions_at(Point at, Size size) {
    return rounded_fractions({at.x / static_cast<float>(size.width), at.y / static_cast<float>(size.height)});
}

/// A line that is nearly level or upright becomes exactly so, which no hand could manage.
Point straightened(Point end, Point other) {
    constexpr float slope = 0.02F;
    const float across = std::abs(end.x - other.x);
    const float down = std::abs(end.y - other.y);
    return {across < slope * down ? other.x : end.x, down < slope * across ? other.y : end.y};
}

/// As far as both ends stay in the picture.
Section centred_on(const Section& line, Point middle) {
    const auto shift = [](float from, float to, float wanted) {
        return std::clamp(wanted - (from + to) / 2, -std::min(from, to), 1 - std::max(from, to));
    };
    const Point by{shift(line.from.x, line.to.x, middle.x), shift(line.from.y, line.to.y, middle.y)};
    return {rounded_fractions({line.from.x + by.x, line.from.y + by.y}),
            rounded_fractions({line.to.x + by.x, line.to.y + by.y})};
}

}  // namespace

void switch_section(View& view) { view.section = view.section ? std::nullopt : std::optional(Section{}); }

// Off the middle, where the cross-section's handle is.
void switch_watch(View& view) { view.watch = view.watch ? std::nullopt : std::optional(Point{0.7F, 0.3F}); }

std::vector<Handle> plot_handles(const Layout& layout, View& view) {
    const Size size = layout.size;
    std::vector<Handle> handles;
    if (view.section) {
        Section& line = *view.section;
        const Point from = section_end(line.from, layout);
        const Point to = section_end(line.to, layout);
        handles = {{.name = "section start",
                    .at = from,
                    .move = [&line, size](Point at) { line.from = straightened(fractions_at(at, size), line.to); }},
                   {.name = "section middle",
                    .at = {(from.x + to.x) / 2, (from.y + to.y) / 2},
                    .move = [&line, size](Point at) { line = centred_on(line, fractions_at(at, size)); },
                    .joined = true},
                   {.name = "section end",
                    .at = to,
                    .move = [&line, size](Point at) { line.to = straightened(fractions_at(at, size), line.from); },
                    .joined = true}};
    }
    if (view.watch) {
        const Pixel pixel = pixel_of(*view.watch, size);
        handles.push_back({.name = "watched pixel",
                           .label = "over time",
                           .at = {static_cast<float>(pixel.x) + 0.5F, static_cast<float>(pixel.y) + 0.5F},
                           .move = [&view, size](Point at) { view.watch = fractions_at(at, size); }});
    }
    return handles;
}

}  // namespace wf::ui
