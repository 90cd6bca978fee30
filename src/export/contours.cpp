#include "export/contours.hpp"

#include <algorithm>
#include <cmath>

#include "export/canvas.hpp"

namespace wf::output {

Rgba Contours::over(Rgba colour, double x, double y, double zoom, float width) const {
    const Size size = frame_.layout.size;
    const Pixel first{std::clamp(static_cast<int>(x - 0.5), 0, std::max(size.width - 2, 0)),
                      std::clamp(static_cast<int>(y - 0.5), 0, std::max(size.height - 2, 0))};
    const auto level_at = [&](int across, int down) {
        const Pixel pixel{std::min(first.x + across, size.width - 1), std::min(first.y + down, size.height - 1)};
        return (values_at(frame_, pixel).at(levels_.channel) - levels_.first) / levels_.step;
    };
    const double across = x - 0.5 - first.x;
    const double down = y - 0.5 - first.y;
    const double top_left = level_at(0, 0);
    const double bottom_left = level_at(0, 1);
    const double top_rise = level_at(1, 0) - top_left;
    const double bottom_rise = level_at(1, 1) - bottom_left;
    const double top = top_left + across * top_rise;
    const double bottom = bottom_left + across * bottom_rise;

    const double change = std::hypot(std::lerp(top_rise, bottom_rise, down), bottom - top) / zoom;
    if (!(change > 1e-6 && change < 1)) return colour;
    const double level = std::lerp(top, bottom, down);
    const double cover = std::clamp(0.5 * width + 0.5 - std::abs(level - std::round(level)) / change, 0.0, 1.0);
    const double crowding = std::clamp((change * width - 0.3) / 0.3, 0.0, 1.0);
    const double shown = cover * (1 - crowding * crowding * (3 - 2 * crowding));
    const bool bright = 0.2126 * colour.r + 0.7152 * colour.g + 0.0722 * colour.b > 0.3 * 255;
    return bright ? blended(colour, {0, 0, 0}, static_cast<float>(0.65 * shown))
                  : blended(colour, {255, 255, 255}, static_cast<float>(0.5 * shown));
}

}  // namespace wf::output
