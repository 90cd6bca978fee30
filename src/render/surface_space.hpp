#pragma once

#include <glm/mat4x4.hpp>
#include <glm/vec3.hpp>

#include "picture/view.hpp"

namespace wf::render {

/// Where everything in the 3D view is. The picture's columns run along x and its rows along z; y is up.
struct SurfaceSpace {
    SurfaceSpace(Size picture, const View& view, Size output, int supersampling = 1);

    glm::vec3 extent;  ///< Half the width, the height from the lowest value to the highest, half the depth.
    float floor_height;
    glm::vec3 eye;
    glm::vec3 key_light;  ///< Towards the light. Both turn with the camera, so every side is lit alike.
    glm::vec3 fill_light;
    glm::mat4 to_clip;  ///< With y down, so that a target's row 0 is on top.
    glm::vec2 pixels;   ///< The whole output, supersampling included.
    float line_scale;   ///< A thin line's width, in those pixels.
    float text_size;
};

}  // namespace wf::render
