#include "ui/viewport/surface_area.hpp"

#include <cmath>
#include <glm/matrix.hpp>

namespace wf::ui {

std::optional<ImVec2> SurfaceArea::to_screen(Point point, float level) const {
    const float across = 2 * point.x / static_cast<float>(size.width) - 1;
    const float down = 2 * point.y / static_cast<float>(size.height) - 1;
    const glm::vec3 place = glm::vec3(across, level - 0.5F, flip ? -down : down) * space.extent;
    const glm::vec4 clip = space.to_clip * glm::vec4(place, 1);
    if (clip.w <= 0) return std::nullopt;
    return ImVec2(std::lerp(min.x, max.x, (clip.x / clip.w + 1) / 2),
                  std::lerp(min.y, max.y, (clip.y / clip.w + 1) / 2));
}

std::optional<Point> SurfaceArea::point_under(ImVec2 place, float level) const {
    const glm::vec4 device(2 * (place.x - min.x) / (max.x - min.x) - 1, 2 * (place.y - min.y) / (max.y - min.y) - 1, 1,
                           1);
    const glm::vec4 far = glm::inverse(space.to_clip) * device;
    const glm::vec3 sight = glm::vec3(far) / far.w - space.eye;
    const float distance = ((level - 0.5F) * space.extent.y - space.eye.y) / sight.y;
    if (!std::isfinite(distance) || distance <= 0) return std::nullopt;
    const glm::vec3 met = (space.eye + distance * sight) / space.extent;
    return Point{(1 + met.x) / 2 * static_cast<float>(size.width),
                 (1 + (flip ? -met.z : met.z)) / 2 * static_cast<float>(size.height)};
}

}  // namespace wf::ui
