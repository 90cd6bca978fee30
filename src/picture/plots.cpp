#include "picture/plots.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <limits>
#include <utility>

namespace wf {
namespace {

/// Two frames further apart than this are not joined by a line, since nothing is known between them.
constexpr double longest_joined_seconds = 1;
/// A clock that runs slowly would else pile up points.
constexpr double least_seconds_apart = 1.0 / 240;
/// Points are sparse if a plot would hold no more than this.
constexpr std::size_t most_dots = 64;

std::string place_text(float place, const Layout& layout) {
    return fmt::format("{:g}", (layout.has_heights ? std::round(place * 100.0) / 100 : place) + 0.0);
}

std::string section_title(const Section& section, const Layout& layout) {
    const PictureAxes axes = picture_axes(layout);
    if (axes.down.title.empty()) return "Cross-section";
    const Point from = on_axes(section_end(section.from, layout), layout);
    const Point to = on_axes(section_end(section.to, layout), layout);
    if (from.y == to.y) return fmt::format("Cross-section at {} = {}", axes.down.title, place_text(from.y, layout));
    if (from.x == to.x) return fmt::format("Cross-section at {} = {}", axes.across.title, place_text(from.x, layout));
    return fmt::format("Cross-section from ({}, {}) to ({}, {})", place_text(from.x, layout),
                       place_text(from.y, layout), place_text(to.x, layout), place_text(to.y, layout));
}

std::string watch_title(Pixel pixel, const Layout& layout) {
    const PictureAxes axes = picture_axes(layout);
    const Point place = on_axes({static_cast<float>(pixel.x) + 0.5F, static_cast<float>(pixel.y) + 0.5F}, layout);
    const std::string across = fmt::format("Over time at {} = {}", axes.across.title, place_text(place.x, layout));
    return axes.down.title.empty() ? across
                                   : fmt::format("{}, {} = {}", across, axes.down.title, place_text(place.y, layout));
}

void add_moment(Curves& trace, double seconds, const PixelValues& values, const Layout& layout) {
    const std::vector<double>& times = trace.places;
    const auto count_before = [&](double time) {
        return static_cast<std::size_t>(std::ranges::lower_bound(times, time) - times.begin());
    };
    // Where the clock has gone back, what came later is dropped.
    std::size_t end = count_before(seconds);
    if (end >= 2 && times[end - 1] - times[end - 2] < least_seconds_apart) --end;
    trace.keep(std::min(count_before(seconds - PlotHistory::watched_seconds), end), end);
    if (!times.empty() && seconds - times.back() > longest_joined_seconds) {
        constexpr double unknown = std::numeric_limits<double>::quiet_NaN();
        trace.add(std::lerp(times.back(), seconds, 0.5), {unknown, unknown, unknown, unknown}, layout);
    }
    trace.add(seconds, values, layout);
}

}  // namespace

Axis Plot::across_axis(float parts) const {
    const double step = round_step(across.high - across.low, std::max(static_cast<int>(parts), 2));
    const bool whole = std::ranges::all_of(curves.places, [](double at) { return at == std::round(at); });
    return {curves.axis, across, whole ? std::max(step, 1.0) : step};
}

Axis Plot::up_axis(float parts) const {
    return {.range = up, .step = round_step(up.high - up.low, std::max(static_cast<int>(parts), 3))};
}

Rgba curve_colour(std::size_t channel, std::size_t channels, Backdrop backdrop) {
    // The three differ in lightness too.
    constexpr std::array<Rgba, 3> on_light{{{214, 62, 16}, {0, 150, 100}, {16, 84, 200}}};
    constexpr std::array<Rgba, 3> on_dark{{{245, 96, 64}, {120, 235, 160}, {96, 170, 255}}};
    const Rgba colour = (backdrop.light() ? on_light : on_dark).at(channels == 1 ? 2 : channel);
    return channels == 1 && contrast(colour, backdrop.colour) < 3 ? backdrop.ink().title : colour;
}

void PlotHistory::follow(const Layout& layout, const View& view) {
    // An array's colours are fitted to its values, which does not make it another array.
    layout_.range = layout.range;
    if (std::exchange(layout_, layout) != layout) {
        section_.reset();
        watch_.reset();
    }
    const std::optional<Pixel> pixel = view.watch ? std::optional(pixel_of(*view.watch, layout.size)) : std::nullopt;
    if (std::exchange(line_, view.section) != view.section) section_.reset();
    if (std::exchange(pixel_, pixel) != pixel) watch_.reset();
    const Range colours = colour_range(layout, view);
    if (std::exchange(colours_, colours) != colours) forget_ranges();
    if (line_ && !section_) section_ = {.title = section_title(*line_, layout), .up = colours};
    if (pixel && !watch_) watch_ = {.title = watch_title(*pixel, layout), .curves = {"t (s)"}, .up = colours};
}

void PlotHistory::include_in_range(const Readings& readings, const Layout& layout, const View& view) {
    follow(layout, view);
    if (section_ && readings.section) section_->up = readings.section->widened(section_->up);
    if (!watch_ || !readings.watched) return;
    Curves moment;
    moment.add(0, *readings.watched, layout);
    watch_->up = moment.widened(watch_->up);
}

void PlotHistory::add(const Readings& readings, double seconds, const Layout& layout, const View& view) {
    include_in_range(readings, layout, view);
    if (section_ && readings.section) {
        section_->curves = *readings.section;
        const auto [low, high] = std::ranges::minmax(section_->curves.places);
        section_->across = low < high ? Range{low, high} : Range{low - 1, high + 1};
        const std::size_t count = section_->curves.places.size();
        section_->dots = count <= most_dots ? count : 0;
    }
    if (watch_ && readings.watched) {
        add_moment(watch_->curves, seconds, *readings.watched, layout);
        const double start = std::max(seconds - watched_seconds, 0.0);
        watch_->across = {start, start + watched_seconds};
        const std::vector<double>& times = watch_->curves.places;
        const bool sparse =
            (seconds - times.front()) * most_dots >= static_cast<double>(times.size() * watched_seconds);
        watch_->dots = sparse ? times.size() : 1;
    }
}

void PlotHistory::forget_ranges() {
    if (section_) section_->up = section_->curves.widened(colours_);
    if (watch_) watch_->up = watch_->curves.widened(colours_);
}

std::vector<Plot> PlotHistory::plots() const {
    std::vector<Plot> all;
    if (section_) all.push_back(*section_);
    if (watch_) all.push_back(*watch_);
    return all;
}

}  // namespace wf
