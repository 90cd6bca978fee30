#include "browser/message.hpp"

#include <fmt/format.h>

namespace wf::browser {
namespace {

/// A whole number is clamped to its type, so that the page shows what the kernel gets.
scene::Value as_held(const scene::Control& control, scene::Value value) {
    if (is_real(control.type)) return value;
    for (double& number : value) {
        std::array<std::byte, sizeof(double)> bytes{};
        store(control.type, number, bytes.data());
        number = load(control.type, bytes.data());
    }
    return value;
}

}  // namespace

play::FrameRequest frame_of(const web::Slide& slide, const Json& request) {
    const Json& state = request.at("state");
    play::FrameRequest frame = slide.opening;
    for (const scene::Control& control : frame.program->scene.controls)
        if (const auto value = state.at("values").find(control.name); value != state.at("values").end())
            scene::set_value(frame.settings, control, as_held(control, value->get<scene::Value>()));
    if (const auto block = state.at("block").get<std::string>(); !block.empty())
        frame.settings.block = parse_dim3(block);
    if (const auto seed = state.at("shuffle").get<std::string>(); !seed.empty())
        frame.settings.shuffle = parse_shuffle(seed);
    for (const auto& [key, value] : state.at("view").items()) apply(frame.view, {key, value.get<std::string>()});
    // The page's number is a little off a time such as 1/3.
    const double seconds = state.at("time");
    if (seconds != frame.moment.time.seconds()) frame.moment.time = Time::from_seconds(seconds);
    if (!state.at("pointer").is_null()) frame.moment.mouse = point_of(state.at("pointer"));
    return frame;
}

bool runs_alike(const play::FrameRequest& first, const play::FrameRequest& second) {
    return first.program == second.program && first.settings == second.settings && first.moment == second.moment &&
           first.view.colormap == second.view.colormap && first.view.buffer == second.view.buffer;
}

Json json_of(const View& view) {
    Json options = Json::object();
    for (const auto& [key, value] : options_of(view)) options[key] = value;
    return options;
}

Backdrop backdrop_of(const Json& request) { return Backdrop::of(parse_theme(request.at("theme").get<std::string>())); }

Point point_of(const Json& pair) { return {pair.at(0), pair.at(1)}; }

Size size_of(const Json& pair) { return {pair.at(0), pair.at(1)}; }

Json json_of(const Area& area) { return {area.left, area.top, area.width(), area.height()}; }

std::string css_of(Rgba colour) {
    return fmt::format("#{:02x}{:02x}{:02x}{:02x}", colour.r, colour.g, colour.b, colour.a);
}

Json stops_of(const std::string& colormap) {
    constexpr int steps = 16;
    Json stops = Json::array();
    for (int step = 0; step <= steps; ++step)
        stops.push_back(css_of(Colormap::named(colormap).exact(static_cast<double>(step) / steps)));
    return stops;
}

}  // namespace wf::browser
