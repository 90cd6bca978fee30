#pragma once

#include <array>
#include <cstddef>
#include <span>
#include <string_view>
#include <vector>

#include "core/geometry.hpp"
#include "core/scalar.hpp"
#include "picture/backdrop.hpp"
#include "picture/image.hpp"
#include "picture/view.hpp"

namespace wf {

/// How a kernel lays out one pixel. One channel goes through the colour map; three or four are colour, from 0
/// to `full_scale`. Alpha is ignored.
struct PixelFormat {
    Scalar element = Scalar::u8;
    int channels = 4;
    bool bgr = false;  ///< Blue comes first.

    std::size_t element_bytes() const { return bytes_of(element); }
    std::size_t bytes() const { return element_bytes() * static_cast<std::size_t>(channels); }
    bool operator==(const PixelFormat&) const = default;
};

/// The value of a full colour channel: 1 for reals, 65535 for unsigned 16-bit numbers, and otherwise 255.
double full_scale(Scalar scalar);

struct NamedFormat {
    std::string_view name;
    PixelFormat format;
};

/// Every kind of number with 1, 3 and 4 channels.
std::span<const NamedFormat> pixel_formats();
/// Throws an Error that lists the names.
PixelFormat parse_pixel_format(std::string_view name);
std::string_view to_string(PixelFormat format);

/// What a scene's buffers hold. Rows are packed, and row 0 is on top unless the view flips it.
struct Layout {
    Size size;
    PixelFormat format;
    bool has_heights = false;  ///< A float field: its kernel can also store the values behind the colours.
    Range range;               ///< What the colour map spans when the view names no range.
    /// The number of elements if the last row is short, else 0. The cells after them hold no data.
    std::size_t length = 0;
    bool of_array = false;  ///< The cells are an array's elements, and not the pixels of the scene's picture.

    std::size_t count() const { return length == 0 ? size.area() : length; }
    /// Whether there is data at the kernel's pixel (x, y), which must be inside the picture.
    bool holds(int x, int y) const { return Size{size.width, y}.area() + static_cast<std::size_t>(x) < count(); }
    /// Of whole rows, even if the last is short.
    std::size_t picture_bytes() const { return size.area() * format.bytes(); }
    std::size_t height_bytes() const { return size.area() * sizeof(float); }
    /// Whether the colours come from the colour map, so that a legend applies.
    bool colour_mapped() const { return has_heights || format.channels == 1; }
    bool operator==(const Layout&) const = default;
};

/// One painted picture in host memory, as the kernel left it.
struct Frame {
    Layout layout;
    std::vector<std::byte> picture;
    std::vector<float> heights;  ///< Empty unless the layout has them and they were asked for.
};

/// The channels of the pixel that starts at `pixel`, in memory order and in their own units.
std::array<double, 4> read_channels(const std::byte* pixel, PixelFormat format);
/// The colours of the pixels that start at `from`. One channel goes through the colour map.
void convert_row(const std::byte* from, std::span<Rgba> row, PixelFormat format, const Colormap& map, Range range);

/// One row of a picture as the 2D view shows it, counted from the view's top. `colours` is as wide as the picture.
void show_row(std::span<const std::byte> picture, const Layout& layout, const View& view, int y,
              std::span<Rgba> colours, Backdrop backdrop = {});

/// The picture as the 2D view shows it, with no GL.
Image to_image(const Frame& frame, const View& view, Backdrop backdrop = {});

}  // namespace wf
