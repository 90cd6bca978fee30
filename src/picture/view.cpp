#include "picture/view.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <span>

#include "core/error.hpp"
#include "core/text.hpp"
#include "picture/colormap.hpp"

namespace wf {
namespace {

// Each list is in the order of its enum.
constexpr auto mode_names = std::to_array<std::string_view>({"2d", "3d", "both", "memory"});
constexpr auto channel_names = std::to_array<std::string_view>({"auto", "red", "green", "blue", "luma"});
constexpr auto overlay_names = std::to_array<std::string_view>(
    {"none", "blocks", "warps", "threads", "instructions", "divergence", "sectors", "banks", "findings"});

template <typename Enum>
Enum parse_name(std::string_view text, std::span<const std::string_view> names, std::string_view what) {
    const auto found = std::ranges::find(names, lowercase(text));
    if (found == names.end()) {
        throw Error(fmt::format("There is no {} '{}'. Choose from {}.", what, text, fmt::join(names, ", ")));
    }
    return static_cast<Enum>(found - names.begin());
}

Camera parse_camera(std::string_view text) {
    const auto parts = split(text, ",");
    const auto yaw = to_number<float>(parts[0]);
    const auto pitch = parts.size() > 1 ? to_number<float>(parts[1]) : std::nullopt;
    const auto distance = parts.size() > 2 ? to_number<float>(parts[2]) : Camera{}.distance;
    if (parts.size() > 3 || !yaw || !pitch || !distance || std::abs(*pitch) > 90 || *distance <= 0) {
        throw Error(fmt::format(
            "'{}' is not a camera: write YAW,PITCH[,DISTANCE], such as 30,35,3.4, with a pitch of -90 to 90 degrees.",
            text));
    }
    return {*yaw, *pitch, *distance};
}

float parse_height(std::string_view text) {
    const auto height = to_number<float>(text);
    if (!height || *height < 0)
        throw Error(fmt::format("'{}' is not a height scale: write a number such as 0.5.", text));
    return *height;
}

std::optional<double> parse_contour_step(std::string_view text) {
    if (text == "auto") return std::nullopt;
    const auto step = to_number<double>(text);
    if (!step || *step <= 0)
        throw Error(fmt::format("'{}' is not a step between contours: write auto, or a number such as 0.25.", text));
    return step;
}

/// Empty unless the text is `count` numbers from 0 to 1.
std::vector<float> fractions_in(std::string_view text, std::size_t count) {
    std::vector<float> fractions;
    for (const std::string_view part : split(text, ",")) {
        const auto fraction = to_number<float>(part);
        if (!fraction || *fraction < 0 || *fraction > 1) return {};
        fractions.push_back(*fraction);
    }
    if (fractions.size() != count) fractions.clear();
    return fractions;
}

std::optional<Section> parse_section(std::string_view text) {
    if (text == "off") return std::nullopt;
    const std::vector<float> ends = fractions_in(text, 4);
    if (ends.empty()) {
        throw Error(
            fmt::format("'{}' is not a cross-section: write off, or its ends as X0,Y0,X1,Y1 in fractions of "
                        "the picture from 0 to 1, such as 0,0.5,1,0.5.",
                        text));
    }
    return Section{{ends[0], ends[1]}, {ends[2], ends[3]}};
}

std::optional<Point> parse_watch(std::string_view text) {
    if (text == "off") return std::nullopt;
    const std::vector<float> place = fractions_in(text, 2);
    if (place.empty()) {
        throw Error(fmt::format(
            "'{}' is not a pixel to watch: write off, or X,Y in fractions of the picture from 0 to 1, such as 0.5,0.5.",
            text));
    }
    return Point{place[0], place[1]};
}

std::optional<std::size_t> parse_step(std::string_view text) {
    if (text == "off") return std::nullopt;
    const auto step = to_number<std::size_t>(text);
    if (!step)
        throw Error(fmt::format("'{}' is not a step: write off, or how many barriers the block has reached.", text));
    return step;
}

int parse_line(std::string_view text) {
    const auto line = text == "off" ? 0 : to_number<int>(text);
    if (!line || *line < 0) throw Error(fmt::format("'{}' is not a line: write off, or its number.", text));
    return *line;
}

std::vector<Zoom> parse_zooms(std::string_view text) {
    std::vector<Zoom> zooms;
    if (text == "off") return zooms;
    for (std::string_view one : split(text, ",")) {
        // From the right, since a name may have a namespace.
        std::array<std::optional<double>, 3> numbers;
        for (std::optional<double>& number : numbers) {
            const std::size_t colon = one.rfind(':');
            if (colon != std::string_view::npos) number = to_number<double>(one.substr(colon + 1));
            one = one.substr(0, colon);
        }
        const auto [y, x, scale] = numbers;
        if (one.empty() || !scale || !x || !y || *scale < 1 || std::min(*x, *y) < 0 || std::max(*x, *y) > 1) {
            throw Error(
                fmt::format("'{}' is not a zoom: write off, or ARRAY:SCALE:X:Y, such as a:8:0.5:0.5 for the middle of "
                            "a at eight times its size.",
                            text));
        }
        zooms.push_back({std::string(one), *scale, *x, *y});
    }
    return zooms;
}

std::string zooms_text(const std::vector<Zoom>& zooms) {
    std::string text;
    for (const Zoom& zoom : zooms)
        text +=
            fmt::format("{}{}:{:.4g}:{:.9g}:{:.9g}", text.empty() ? "" : ",", zoom.name, zoom.scale, zoom.x, zoom.y);
    return text.empty() ? "off" : text;
}

std::string fractions_text(Point point) { return fmt::format("{},{}", point.x, point.y); }

}  // namespace

std::vector<ViewOption> options_of(const View& view) {
    return {
        {"mode", std::string(to_string(view.mode))},
        {"colormap", view.colormap},
        {"range", view.range ? to_string(*view.range) : "auto"},
        {"camera", fmt::format("{},{},{}", view.camera.yaw, view.camera.pitch, view.camera.distance)},
        {"overlay", std::string(to_string(view.overlay))},
        {"flip", fmt::to_string(view.flip)},
        {"height", fmt::to_string(view.height)},
        {"channel", std::string(to_string(view.channel))},
        {"wireframe", fmt::to_string(view.wireframe)},
        {"axes", fmt::to_string(view.axes)},
        {"buffer", view.buffer.empty() ? "auto" : view.buffer},
        {"contours", fmt::to_string(view.contours)},
        {"contour-step", view.contour_step ? fmt::to_string(*view.contour_step) : "auto"},
        {"section", view.section ? fractions_text(view.section->from) + "," + fractions_text(view.section->to) : "off"},
        {"watch", view.watch ? fractions_text(*view.watch) : "off"},
        {"select", view.memory.select.empty() ? "off" : view.memory.select},
        {"step", view.memory.step ? fmt::to_string(*view.memory.step) : "off"},
        {"line", view.memory.line == 0 ? "off" : fmt::to_string(view.memory.line)},
        {"show-source", fmt::to_string(view.memory.source)},
        {"show-grid", fmt::to_string(view.memory.grid)},
        {"zoom", zooms_text(view.memory.zooms)},
        {"time", view.time ? to_string(*view.time) : "off"}};
}

bool needs_heights(const View& view) { return shows_surface(view.mode) || view.contours || has_plots(view); }

View flat_settings(const View& view) {
    return {.colormap = view.colormap,
            .range = view.range,
            .flip = view.flip,
            .channel = view.channel,
            .contours = view.contours,
            .contour_step = view.contour_step};
}

void apply(View& view, const ViewOption& option) {
    const auto& [key, value] = option;
    if (key == "mode") {
        view.mode = parse_name<ViewMode>(value, mode_names, "view");
    } else if (key == "colormap") {
        view.colormap = Colormap::named(value).name();
    } else if (key == "range") {
        view.range = value == "auto" ? std::nullopt : std::optional(parse_range(value));
    } else if (key == "camera") {
        view.camera = parse_camera(value);
    } else if (key == "overlay") {
        view.overlay = parse_name<Overlay>(value, overlay_names, "overlay");
    } else if (key == "flip") {
        view.flip = parse_switch(value);
    } else if (key == "height") {
        view.height = parse_height(value);
    } else if (key == "channel") {
        view.channel = parse_name<HeightChannel>(value, channel_names, "channel");
    } else if (key == "wireframe") {
        view.wireframe = parse_switch(value);
    } else if (key == "axes") {
        view.axes = parse_switch(value);
    } else if (key == "buffer") {
        view.buffer = value == "auto" ? "" : value;  // A keyword, so no array has that name.
    } else if (key == "contours") {
        view.contours = parse_switch(value);
    } else if (key == "contour-step") {
        view.contour_step = parse_contour_step(value);
    } else if (key == "section") {
        view.section = parse_section(value);
    } else if (key == "watch") {
        view.watch = parse_watch(value);
    } else if (key == "select") {
        view.memory.select = value == "off" ? "" : value;
    } else if (key == "step") {
        view.memory.step = parse_step(value);
    } else if (key == "line") {
        view.memory.line = parse_line(value);
    } else if (key == "show-source") {
        view.memory.source = parse_switch(value);
    } else if (key == "show-grid") {
        view.memory.grid = parse_switch(value);
    } else if (key == "zoom") {
        view.memory.zooms = parse_zooms(value);
    } else if (key == "time") {
        view.time = value == "off" ? std::nullopt : std::optional(parse_time(value));
    } else {
        std::vector<std::string> keys;
        for (const ViewOption& known : options_of(view)) keys.push_back(known.key);
        throw Error(fmt::format("@view has no setting '{}'. Choose from {}.", key, fmt::join(keys, ", ")));
    }
}

std::vector<ViewOption> differences(const View& view, const View& base) {
    std::vector<ViewOption> options = options_of(view);
    const std::vector<ViewOption> unchanged = options_of(base);
    std::erase_if(options, [&](const ViewOption& option) { return std::ranges::count(unchanged, option) > 0; });
    return options;
}

std::string_view to_string(ViewMode mode) { return mode_names.at(static_cast<std::size_t>(mode)); }
std::string_view to_string(HeightChannel channel) { return channel_names.at(static_cast<std::size_t>(channel)); }
std::string_view to_string(Overlay overlay) { return overlay_names.at(static_cast<std::size_t>(overlay)); }

bool parse_switch(std::string_view text) {
    const std::string word = lowercase(text);
    if (word == "true" || word == "on" || word == "yes" || word == "1") return true;
    if (word == "false" || word == "off" || word == "no" || word == "0") return false;
    throw Error(fmt::format("'{}' is neither true nor false.", text));
}

}  // namespace wf
