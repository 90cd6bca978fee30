#include "check/flat.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <limits>

#include "play/offscreen_player.hpp"

namespace wf::check {
namespace {

bool is_one_colour(const Image& image) {
    const Rgba first = image.pixels.front();
    return std::ranges::all_of(
        image.pixels, [&](Rgba pixel) { return pixel.r == first.r && pixel.g == first.g && pixel.b == first.b; });
}

/// Of a picture with one channel.
Range values_of(const Frame& frame) {
    Range range{std::numeric_limits<double>::infinity(), -std::numeric_limits<double>::infinity()};
    const PixelFormat format = frame.layout.format;
    for (std::size_t at = 0; at < frame.picture.size(); at += format.bytes()) {
        const double value = read_channels(&frame.picture[at], format)[0];
        range = {std::min(range.low, value), std::max(range.high, value)};
    }
    return range;
}

inspect::Finding explain_flat(const Frame& frame, Rgba colour) {
    inspect::Finding finding{
        .kind = inspect::Kind::flat,
        .message = fmt::format("The picture is flat: every pixel is ({}, {}, {}).", colour.r, colour.g, colour.b),
        .fix = "If that is not meant, follow a thread to see where its place stops making a difference.",
        .of_picture = true,
        .basis = {.behaviour = inspect::Basis::Behaviour::results}};
    if (frame.layout.format.channels != 1) return finding;
    const Range values = values_of(frame);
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

std::optional<inspect::Finding> find_flat(const play::FrameRequest& request, Executor& executor,
                                          const std::stop_token& stop) {
    const scene::Scene& scene = request.program->scene;
    play::OffscreenPlayer offscreen(executor, request.program);
    if (offscreen.configure(request.settings, request.view, stop).size.area() < 2) return std::nullopt;
    std::optional<inspect::Finding> finding;
    for (const int ticks : {0, 7, 23, 60}) {
        const Frame& frame =
            offscreen.paint({request.moment.time + Time::from_ticks(ticks), request.moment.mouse}, stop);
        const Image image = to_image(frame, request.view);
        if (!is_one_colour(image)) return std::nullopt;
        if (!finding) finding = explain_flat(frame, image.pixels.front());
        if (!scene.uses_time && !scene.stateful) break;
    }
    return finding;
}

}  // namespace wf::check
