// Tells which place of the picture a point of the 3D view shows: two bytes across and two down, from 1 up.
in vec2 uv;
out vec4 result;

void main() {
    uvec2 place = uvec2(clamp(uv, 0.0, 1.0) * 65534.0) + 1u;
    result = vec4(place.x >> 8, place.x & 255u, place.y >> 8, place.y & 255u) / 255.0;
}
