uniform mat4 to_clip;
uniform vec2 half_size;
uniform float floor_height;

out vec2 place;

void main() {
    place = (2.0 * vec2(gl_VertexID & 1, gl_VertexID >> 1) - 1.0) * half_size;
    gl_Position = to_clip * vec4(place.x, floor_height, place.y, 1.0);
}
