#include "picture/overlay_layer.hpp"

namespace wf {

std::vector<BorderDistances> border_distances(const OverlayBorders& borders, Size size) {
    std::vector<BorderDistances> distances(size.area());
    const auto width = static_cast<std::size_t>(size.width);
    const auto extend = [&](std::size_t at, std::size_t from, std::uint8_t BorderDistances::* side) {
        const std::uint8_t before = distances[from].*side;
        const int further = before + (before < BorderDistances::far ? 1 : 0);
        distances[at].*side = static_cast<std::uint8_t>(borders.regions[at] == borders.regions[from] ? further : 0);
    };
    for (std::size_t row = 0; row < distances.size(); row += width) {
        for (std::size_t at = row + 1; at < row + width; ++at) extend(at, at - 1, &BorderDistances::left);
        for (std::size_t at = row + width - 1; at > row; --at) extend(at - 1, at, &BorderDistances::right);
    }
    for (std::size_t at = width; at < distances.size(); ++at) extend(at, at - width, &BorderDistances::up);
    for (std::size_t at = distances.size(); at-- > width;) extend(at - width, at, &BorderDistances::down);
    return distances;
}

}  // namespace wf
