#include "render/surface_space.hpp"

#include <algorithm>
#include <cmath>
#include <glm/ext/matrix_clip_space.hpp>
#include <glm/ext/matrix_transform.hpp>
#include <glm/trigonometric.hpp>

#include "render/surface_view.hpp"

namespace wf::render {
namespace {

constexpr float full_height = 0.42F;
constexpr float plinth_height = 0.04F;
constexpr float near_plane = 0.02F;

glm::vec3 direction_of(float yaw, float pitch) {
    const float around = glm::radians(yaw);
    const float up = glm::radians(pitch);
    return {std::sin(around) * std::cos(up), std::sin(up), std::cos(around) * std::cos(up)};
}

glm::mat4 to_eye_space(const Camera& camera) {
    const glm::mat4 back = glm::translate(glm::mat4(1), {0, 0, -camera.distance});
    return glm::rotate(glm::rotate(back, glm::radians(camera.pitch), {1, 0, 0}), glm::radians(-camera.yaw), {0, 1, 0});
}

/// Tangents of the angles that the box spans from the usual distance, over a whole turn.
struct ViewAngles {
    float sideways = 0;
    float lowest = 0;
    float highest = 0;
};

ViewAngles span_of(float radius, float bottom, float top, float pitch) {
    ViewAngles span;
    for (int yaw = 0; yaw < 360; yaw += 10) {
        const glm::mat4 to_eye = to_eye_space({static_cast<float>(yaw), pitch});
        for (const float height : {bottom, top}) {
            const glm::vec4 point = to_eye * glm::vec4(radius, height, 0, 1);
            const float depth = std::max(-point.z, 1.0F);
            span = {std::max(span.sideways, point.x / depth), std::min(span.lowest, point.y / depth),
                    std::max(span.highest, point.y / depth)};
        }
    }
    return span;
}

}  // namespace

SurfaceSpace::SurfaceSpace(Size picture, const View& view, Size output, int supersampling) {
    const Camera& camera = view.camera;
    const auto longer = static_cast<float>(std::max(picture.width, picture.height));
    // A picture of a single row would be too thin to see.
    const auto half = [longer](int side) { return std::max(static_cast<float>(side) / longer, 0.02F); };
    extent = {half(picture.width), std::max(full_height * view.height, 1e-4F), half(picture.height)};
    floor_height = -extent.y / 2 - plinth_height;
    eye = camera.distance * direction_of(camera.yaw, camera.pitch);
    key_light = direction_of(camera.yaw - 62, 44);
    fill_light = direction_of(camera.yaw + 75, 18);

    const glm::vec2 size(output.width, output.height);
    const float reference = std::min(size.y, size.x * 0.75F);
    const auto factor = static_cast<float>(supersampling);
    pixels = size * factor;
    line_scale = std::max(reference / 720, 1.0F) * factor;
    text_size = std::max(reference * 0.025F, std::min(12.0F, reference * 0.05F)) * factor;

    // The lens fits the box and its labels at the usual distance, whatever the shapes of the picture and the output.
    const float radius = std::hypot(extent.x, extent.z);
    const ViewAngles now = span_of(radius, floor_height, extent.y / 2, camera.pitch);
    const ViewAngles usual = span_of(radius, floor_height, extent.y / 2, Camera{}.pitch);
    const glm::vec2 room = pixels - text_size * (view.axes ? glm::vec2(6, 2) : glm::vec2(1));
    const float focal = std::min(room.x / (2 * now.sideways),
                                 room.y / std::max(now.highest - now.lowest, usual.highest - usual.lowest));
    const float middle = (now.highest + now.lowest) / 2;
    const glm::vec2 reach = pixels / (2 * focal);
    const float near = std::max(near_plane, camera.distance - 4 - extent.y);
    to_clip = glm::frustum(-reach.x * near, reach.x * near, (middle + reach.y) * near, (middle - reach.y) * near, near,
                           camera.distance + 4 + extent.y) *
              to_eye_space(camera);
}

Camera orbited(Camera camera, Point drag) {
    camera.yaw = std::remainder(camera.yaw - 180 * drag.x, 360.0F);
    camera.pitch = std::clamp(camera.pitch + 120 * drag.y, -90.0F, 90.0F);
    return camera;
}

Camera dollied(Camera camera, float steps) {
    camera.distance = std::clamp(camera.distance * std::pow(0.9F, steps), 0.4F, 12.0F);
    return camera;
}

}  // namespace wf::render
