#include "picture/values.hpp"

#include <algorithm>
#include <cmath>
#include <limits>
#include <utility>

#include "picture/axis.hpp"

namespace wf {

PixelValues values_at(const Frame& frame, Pixel pixel) {
    const Layout& layout = frame.layout;
    const auto alone = [](double value) { return PixelValues{value, value, value, value}; };
    if (!layout.holds(pixel.x, pixel.y)) return alone(std::numeric_limits<double>::quiet_NaN());
    const std::size_t index = Size{layout.size.width, pixel.y}.area() + static_cast<std::size_t>(pixel.x);
    if (layout.has_heights) return alone(frame.heights[index]);
    PixelValues values = read_channels(&frame.picture[index * layout.format.bytes()], layout.format);
    if (layout.format.channels == 1) return alone(values[0]);
    if (layout.format.bgr) std::swap(values[0], values[2]);
    values[3] = 0.2126 * values[0] + 0.7152 * values[1] + 0.0722 * values[2];
    return values;
}

Range colour_range(const Layout& layout, const View& view) {
    return layout.colour_mapped() ? view.range.value_or(layout.range) : Range{0, full_scale(layout.format.element)};
}

ContourLevels::ContourLevels(const Layout& layout, const View& view) {
    const Range range = colour_range(layout, view);
    const bool whole = !layout.has_heights && !is_real(layout.format.element);
    step = view.contour_step.value_or(std::max(round_step(std::abs(range.high - range.low), 10), whole ? 1.0 : 0.0));
    // Whole numbers lie level in terraces, so their lines run where a terrace is reached and not along its top.
    first = std::floor(range.low / step) * step - (whole ? 0.5 : 0);
    const HeightChannel named = view.channel == HeightChannel::automatic ? HeightChannel::luma : view.channel;
    channel = static_cast<int>(named) - static_cast<int>(HeightChannel::red);
}

}  // namespace wf
