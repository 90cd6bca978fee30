#include "check/flat.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <limits>

namespace wf::check {
namespace {

std::optional<Rgba> only_colour(const Pictures& pictures, Pictures::Bytes picture) {
    const Rgba first = pictures.row(picture, 0).front();
    const auto is_first = [&](Rgba pixel) { return pixel.r == first.r && pixel.g == first.g && pixel.b == first.b; };
    for (int y = 0; y < pictures.layout().size.height; ++y)
        if (!std::ranges::all_of(pictures.row(picture, y), is_first)) return std::nullopt;
    return first;
}

/// Of a picture with one channel.
Range values_of(Pictures::Bytes picture, PixelFormat format) {
    Range range{std::numeric_limits<double>::infinity(), -std::numeric_limits<double>::infinity()};
    for (std::size_t at = 0; at < picture.size(); at += format.bytes()) {
        const double value = read_channels(&picture[at], format)[0];
        range = {std::min(range.low, value), std::max(range.high, value)};
    }
    return range;
}

inspect::Finding explain_flat(Pictures::Bytes picture, PixelFormat format, Rgba colour) {
    inspect::Finding finding{
        .kind = inspect::Kind::flat,
        .message = fmt::format("The picture is flat: every pixel is ({}, {}, {}).", colour.r, colour.g, colour.b),
        .fix = "If that is not meant, follow a thread to see where its place stops making a difference.",
        .of_picture = true,
        .basis = {.behaviour = inspect::Basis::Behaviour::results}};
    if (format.channels != 1) return finding;
    const Range values = values_of(picture, format);
    if (values.low == values.high)
        finding.message = fmt::format("The picture is flat: every value is {:.6g}.", values.low);
    if (values.low < values.high) {
        finding.message = fmt::format("The picture is flat: its values, from {:.6g} to {:.6g}, all get one colour.",
                                      values.low, values.high);
        finding.fix = fmt::format("Fit the colour map to them: --range {:.6g}..{:.6g}.", values.low, values.high);
    }
    return finding;
}

}  // namespace

std::optional<inspect::Finding> find_flat(Pictures& pictures) {
    const scene::Scene& scene = pictures.request().program->scene;
    if (pictures.layout().size.area() < 2) return std::nullopt;
    std::optional<inspect::Finding> finding;
    for (const int ticks : {0, 7, 23, 60}) {
        const Pictures::Bytes picture = pictures.at(pictures.request().moment.time + Time::from_ticks(ticks));
        const std::optional<Rgba> colour = only_colour(pictures, picture);
        if (!colour) return std::nullopt;
        if (!finding) finding = explain_flat(picture, pictures.layout().format, *colour);
        if (!scene.uses_time && !scene.stateful) break;
    }
    return finding;
}

}  // namespace wf::check
