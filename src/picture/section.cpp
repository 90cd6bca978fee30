#include "picture/section.hpp"

#include <algorithm>
#include <cmath>

#include "picture/axis.hpp"

namespace wf {
namespace {

/// As in `shaders/readings.frag`.
PixelValues field_between_pixels(const Frame& frame, double x, double y) {
    const Pixel first{static_cast<int>(x - 0.5), static_cast<int>(y - 0.5)};
    const auto row = [&](int down) {
        const int line = std::min(first.y + down, frame.layout.size.height - 1);
        return std::lerp(values_at(frame, {first.x, line})[0],
                         values_at(frame, {std::min(first.x + 1, frame.layout.size.width - 1), line})[0],
                         x - 0.5 - first.x);
    };
    return {std::lerp(row(0), row(1), y - 0.5 - first.y)};
}

Curves read_section(const Frame& frame, const Section& section) {
    const SectionPath path(frame.layout, section);
    std::vector<PixelValues> values;
    values.reserve(static_cast<std::size_t>(path.count));
    for (int point = 0; point < path.count; ++point) {
        const auto [x, y] = path.at(point);
        values.push_back(path.between_pixels ? field_between_pixels(frame, x, y)
                                             : values_at(frame, {static_cast<int>(x), static_cast<int>(y)}));
    }
    return path.curves(values);
}

}  // namespace

Pixel pixel_of(Point fractions, Size picture) {
    const auto index = [](double fraction, int side) {
        return std::clamp(static_cast<int>(fraction * side), 0, side - 1);
    };
    return {index(fractions.x, picture.width), index(fractions.y, picture.height)};
}

Point section_end(Point fractions, const Layout& layout) {
    if (!layout.has_heights) {
        const Pixel pixel = pixel_of(fractions, layout.size);
        return {static_cast<float>(pixel.x) + 0.5F, static_cast<float>(pixel.y) + 0.5F};
    }
    const auto inside = [](float fraction, int side) {
        return std::clamp(fraction * static_cast<float>(side), 0.5F, static_cast<float>(side) - 0.5F);
    };
    return {inside(fractions.x, layout.size.width), inside(fractions.y, layout.size.height)};
}

Point on_axes(Point at, const Layout& layout) {
    if (!layout.has_heights) return {std::floor(at.x), std::floor(at.y)};
    const PictureAxes axes = picture_axes(layout);
    const auto read = [](const Axis& axis, double pixels, int side) {
        return static_cast<float>(std::lerp(axis.range.low, axis.range.high, pixels / side));
    };
    return {read(axes.across, at.x, layout.size.width), read(axes.down, at.y, layout.size.height)};
}

void Curves::add(double place, const PixelValues& values, const Layout& layout) {
    places.push_back(place);
    channels.resize(layout.colour_mapped() ? 1 : 3);
    for (std::size_t channel = 0; channel < channels.size(); ++channel) channels[channel].push_back(values[channel]);
}

void Curves::keep(std::size_t first, std::size_t end) {
    const auto cut = [&](std::vector<double>& values) {
        values.resize(end);
        values.erase(values.begin(), values.begin() + static_cast<std::ptrdiff_t>(first));
    };
    cut(places);
    std::ranges::for_each(channels, cut);
}

Range Curves::widened(Range range) const {
    const double least = range.low == range.high ? std::max(std::abs(range.low), 1.0) : 0;
    const Range before{std::min(range.low, range.high) - least, std::max(range.low, range.high) + least};
    range = before;
    for (const std::vector<double>& channel : channels) {
        for (const double value : channel) {
            if (std::isfinite(value)) range = {std::min(range.low, value), std::max(range.high, value)};
        }
    }
    const double step = round_step(range.high - range.low, 8);
    if (!std::isfinite(step)) return before;
    // A rounding error past the end, as of sin(x) beyond 1, is no reason to grow.
    constexpr double slack = 0.02;
    return {range.low < before.low - slack * step ? std::floor(range.low / step) * step : before.low,
            range.high > before.high + slack * step ? std::ceil(range.high / step) * step : before.high};
}

SectionPath::SectionPath(const Layout& picture, const Section& section)
    : layout(picture),
      from(section_end(section.from, picture)),
      to(section_end(section.to, picture)),
      count(std::clamp(static_cast<int>(std::ceil(std::max(std::abs(to.x - from.x), std::abs(to.y - from.y)))) + 1, 2,
                       max_points)),
      between_pixels(picture.has_heights) {}

Point SectionPath::at(int index) const {
    const auto along = [&](double start, double end) {
        return static_cast<float>(start + (end - start) * index / (count - 1));
    };
    return {along(from.x, to.x), along(from.y, to.y)};
}

Curves SectionPath::curves(const std::vector<PixelValues>& values) const {
    const bool level = std::abs(to.x - from.x) >= std::abs(to.y - from.y);
    const PictureAxes axes = picture_axes(layout);
    Curves result{(level ? axes.across : axes.down).title};
    for (int point = 0; point < count; ++point) {
        const Point place = on_axes(at(point), layout);
        result.add(level ? place.x : place.y, values.at(point), layout);
    }
    return result;
}

Readings read_values(const Frame& frame, const View& view) {
    Readings readings;
    if (view.section) readings.section = read_section(frame, *view.section);
    if (view.watch) readings.watched = values_at(frame, pixel_of(*view.watch, frame.layout.size));
    return readings;
}

}  // namespace wf
