// A small array as a bar for each element. An instance is one bar, and each six vertices are one of its faces.
uniform sampler2D levels;
uniform vec2 picture_size;
uniform bool flip;
uniform vec3 extent;
uniform float floor_height;
uniform mat4 to_clip;

out vec3 position;
out vec2 uv;
out vec2 light;  // The shares of the sky and of the key light.
flat out vec2 bar_centre;
flat out vec3 face_normal;

const float gap = 0.08;  // Of a cell.
const vec3 normals[5] = vec3[](vec3(0, 1, 0), vec3(1, 0, 0), vec3(-1, 0, 0), vec3(0, 0, 1), vec3(0, 0, -1));
const vec2 corners[6] = vec2[](vec2(-1, -1), vec2(1, -1), vec2(1, 1), vec2(-1, -1), vec2(1, 1), vec2(-1, 1));

void main() {
    ivec2 size = ivec2(picture_size);
    ivec2 cell = ivec2(gl_InstanceID % size.x, gl_InstanceID / size.x);
    if (flip) cell.y = size.y - 1 - cell.y;

    vec3 normal = normals[gl_VertexID / 6];
    vec2 corner = corners[gl_VertexID % 6];
    vec3 within = normal + corner.x * normal.yzx + corner.y * cross(normal, normal.yzx);  // -1 or 1 each way.

    bar_centre = (vec2(cell) + 0.5) / picture_size;
    face_normal = normal;
    // The top stands for the whole cell, so that an overlay's borders do not fall into the gaps.
    uv = bar_centre + 0.499 * within.xz / picture_size;
    vec2 place = 2.0 * bar_centre - 1.0 + (1.0 - gap) * within.xz / picture_size;
    float top = (texelFetch(levels, cell, 0).r - 0.5) * extent.y;
    position = vec3(place.x * extent.x, within.y > 0.0 ? top : floor_height, place.y * extent.z);
    light = within.y > 0.0 ? vec2(1.0, mix(0.6, 0.9, normal.y)) : vec2(0.45, 0.25);
    gl_Position = to_clip * vec4(position, 1.0);
}
