#include "picture/placement.hpp"

#include <algorithm>
#include <cmath>

namespace wf {

Placement Placement::fit(Size picture, Size target) {
    const double zoom = std::min(static_cast<double>(std::max(target.width, 1)) / picture.width,
                                 static_cast<double>(std::max(target.height, 1)) / picture.height);
    const auto margin = [zoom](int room, int side) { return std::floor(std::max(room - zoom * side, 0.0) / 2); };
    return {zoom, margin(target.width, picture.width), margin(target.height, picture.height)};
}

std::optional<Pixel> Placement::pixel_at(Point target, Size picture, bool flip) const {
    const double x = std::floor((target.x - left) / zoom);
    const double y = std::floor((target.y - top) / zoom);
    if (x < 0 || y < 0 || x >= picture.width || y >= picture.height) return std::nullopt;
    return Pixel{static_cast<int>(x), static_cast<int>(flip ? picture.height - 1 - y : y)};
}

Placement Placement::zoomed(double factor, Point anchor) const {
    // A fitted picture of one pixel may already lie past the limits.
    const double wanted = std::clamp(zoom * factor, std::min(min_zoom, zoom), std::max(max_zoom, zoom));
    const double ratio = wanted / zoom;
    return {wanted, anchor.x + (left - anchor.x) * ratio, anchor.y + (top - anchor.y) * ratio};
}

Placement Placement::kept_in_view(Size picture, Size target) const {
    const auto keep = [this](double start, int side, int room) {
        const double shown = side * zoom;
        const double least = std::min(shown, room / 4.0);
        return std::clamp(start, least - shown, room - least);
    };
    return {zoom, keep(left, picture.width, target.width), keep(top, picture.height, target.height)};
}

}  // namespace wf
