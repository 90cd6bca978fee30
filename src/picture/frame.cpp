#include "picture/frame.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <cmath>
#include <cstring>

#include "core/error.hpp"
#include "core/text.hpp"

namespace wf {
namespace {

using enum Scalar;

constexpr auto formats = std::to_array<NamedFormat>({
    {"rgba8", {u8, 4}},
    {"bgra8", {u8, 4, true}},
    {"rgb8", {u8, 3}},
    {"bgr8", {u8, 3, true}},
    {"gray8", {u8, 1}},
    {"float", {f32, 1}},
    {"float3", {f32, 3}},
    {"float3-bgr", {f32, 3, true}},
    {"float4", {f32, 4}},
    {"float4-bgr", {f32, 4, true}},
    {"int", {i32, 1}},
    {"int3", {i32, 3}},
    {"int3-bgr", {i32, 3, true}},
    {"int4", {i32, 4}},
    {"int4-bgr", {i32, 4, true}},
});

std::uint8_t to_level(double value) {
    return value > 0 ? static_cast<std::uint8_t>(std::lrint(std::min(value, 255.0))) : 0;
}

void convert_row(const std::byte* from, std::span<Rgba> row, PixelFormat format, const Colormap& map, Range range) {
    const int red = format.bgr ? 2 : 0;
    const double scale = format.element == f32 ? 255 : 1;
    for (Rgba& pixel : row) {
        if (format.element == u8 && format.channels > 1) {
            const auto level = [from](int channel) { return std::to_integer<std::uint8_t>(from[channel]); };
            pixel = {level(red), level(1), level(2 - red), 255};
        } else if (const auto values = read_channels(from, format); format.channels == 1) {
            pixel = map.lookup(values[0], range);
        } else {
            pixel = {to_level(scale * values[red]), to_level(scale * values[1]), to_level(scale * values[2 - red]),
                     255};
        }
        from += format.bytes();
    }
}

}  // namespace

std::span<const NamedFormat> pixel_formats() { return formats; }

PixelFormat parse_pixel_format(std::string_view name) {
    const auto found = std::ranges::find(formats, lowercase(name), &NamedFormat::name);
    if (found != formats.end()) return found->format;
    std::array<std::string_view, formats.size()> names;
    std::ranges::transform(formats, names.begin(), &NamedFormat::name);
    throw Error(fmt::format("There is no pixel format '{}'. Choose from {}.", name, fmt::join(names, ", ")));
}

std::string_view to_string(PixelFormat format) {
    format.bgr = format.bgr && format.channels > 1;
    const auto found = std::ranges::find(formats, format, &NamedFormat::format);
    if (found == formats.end()) throw Error(fmt::format("A pixel cannot have {} channels.", format.channels));
    return found->name;
}

std::array<double, 4> read_channels(const std::byte* pixel, PixelFormat format) {
    std::array<double, 4> values{};
    for (int channel = 0; channel < format.channels; ++channel, pixel += format.element_bytes()) {
        values[channel] = load(format.element, pixel);
    }
    return values;
}

Image to_image(const Frame& frame, const View& view) {
    const Layout& layout = frame.layout;
    const Colormap& map = Colormap::named(view.colormap);
    const std::size_t pitch = layout.format.bytes() * static_cast<std::size_t>(layout.size.width);
    Image image(layout.size);
    for (int y = 0; y < layout.size.height; ++y) {
        const auto source_row = static_cast<std::size_t>(view.flip ? layout.size.height - 1 - y : y);
        convert_row(&frame.picture[source_row * pitch], image.row(y), layout.format, map,
                    view.range.value_or(layout.range));
    }
    return image;
}

}  // namespace wf
