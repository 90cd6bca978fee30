#include "picture/frame.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <cmath>
#include <cstring>
#include <deque>
#include <ranges>
#include <string>
#include <utility>

#include "core/error.hpp"
#include "core/text.hpp"

namespace wf {
namespace {

using enum Scalar;

constexpr auto byte_formats = std::to_array<NamedFormat>({
    {"rgba8", {u8, 4}},
    {"bgra8", {u8, 4, true}},
    {"rgb8", {u8, 3}},
    {"bgr8", {u8, 3, true}},
    {"gray8", {u8, 1}},
});

/// The other formats are named as CUDA's vector types are: `float`, `float3`, `ushort4`.
constexpr auto number_formats = std::to_array<NamedFormat>({
    {"float", {f32, 1}},
    {"int", {i32, 1}},
    {"double", {f64, 1}},
    {"half", {f16, 1}},
    {"uint", {u32, 1}},
    {"short", {i16, 1}},
    {"ushort", {u16, 1}},
    {"long", {i64, 1}},
    {"ulong", {u64, 1}},
    {"char", {i8, 1}},
    {"bool", {boolean, 1}},
});

class FormatTable {
  public:
    FormatTable() : formats_(byte_formats.begin(), byte_formats.end()) {
        for (const auto& [name, format] : number_formats) {
            formats_.push_back({name, format});
            for (const int channels : {3, 4}) {
                add(fmt::format("{}{}", name, channels), {format.element, channels});
                add(fmt::format("{}{}-bgr", name, channels), {format.element, channels, true});
            }
        }
    }

    std::span<const NamedFormat> formats() const { return formats_; }

  private:
    void add(std::string name, PixelFormat format) {
        formats_.push_back({names_.emplace_back(std::move(name)), format});
    }

    std::deque<std::string> names_;  ///< A deque, because `formats_` points into the strings.
    std::vector<NamedFormat> formats_;
};

std::string names_of(std::span<const NamedFormat> formats) {
    return fmt::format("{}", fmt::join(formats | std::views::transform(&NamedFormat::name), ", "));
}

std::uint8_t to_level(double value) {
    return value > 0 ? static_cast<std::uint8_t>(std::lrint(std::min(value, 255.0))) : 0;
}

}  // namespace

double full_scale(Scalar scalar) { return is_real(scalar) ? 1 : scalar == u16 ? 65535 : 255; }

std::span<const NamedFormat> pixel_formats() {
    static const FormatTable table;
    return table.formats();
}

PixelFormat parse_pixel_format(std::string_view name) {
    const auto formats = pixel_formats();
    const auto found = std::ranges::find(formats, lowercase(name), &NamedFormat::name);
    if (found != formats.end()) return found->format;
    throw Error(fmt::format(
        "There is no pixel format '{}'. For bytes, choose from {}. For one number in each pixel, choose from {}; for a "
        "colour, add 3 or 4 to that name, and -bgr if blue comes first, as in float3 or ushort4-bgr.",
        name, names_of(byte_formats), names_of(number_formats)));
}

std::string_view to_string(PixelFormat format) {
    format.bgr = format.bgr && format.channels > 1;
    const auto formats = pixel_formats();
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

void convert_row(const std::byte* from, std::span<Rgba> row, PixelFormat format, const Colormap& map, Range range) {
    if (format == PixelFormat()) {
        std::memcpy(row.data(), from, row.size_bytes());
        for (Rgba& pixel : row) pixel.a = 255;
        return;
    }
    const int red = format.bgr ? 2 : 0;
    const double scale = 255 / full_scale(format.element);
    const std::size_t step = format.bytes();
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
        from += step;
    }
}

void show_row(std::span<const std::byte> picture, const Layout& layout, const View& view, int y,
              std::span<Rgba> colours, Backdrop backdrop) {
    const std::size_t first = static_cast<std::size_t>(view.flip ? layout.size.height - 1 - y : y) * colours.size();
    const std::size_t filled = std::min(colours.size(), layout.count() - first);
    convert_row(&picture[first * layout.format.bytes()], colours.first(filled), layout.format,
                Colormap::named(view.colormap), view.range.value_or(layout.range));
    std::ranges::fill(colours.subspan(filled), backdrop.colour);
}

Image to_image(const Frame& frame, const View& view, Backdrop backdrop) {
    Image image(frame.layout.size);
    for (int y = 0; y < frame.layout.size.height; ++y)
        show_row(frame.picture, frame.layout, view, y, image.row(y), backdrop);
    return image;
}

}  // namespace wf
