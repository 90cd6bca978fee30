// The mesh has no vertex buffer: a vertex's number says where it is. With WALLS, the vertices go once around the
// edge, in pairs from the surface down to the floor.
uniform sampler2D shades;
uniform sampler2D levels;
uniform float mesh_lod;
uniform ivec2 mesh_size;
uniform vec3 extent;
uniform float floor_height;
uniform mat4 to_clip;
uniform vec3 short_row;  // From the u in x onwards, the surface has data only for a v from y to z.
uniform ivec2 wall_start;
uniform ivec2 wall_step;

out vec3 position;
out vec2 uv;
out vec2 light;  // The shares of the sky and of the key light. On a wall, x is the height of its top.

void main() {
#if WALLS
    ivec2 vertex = wall_start + wall_step * (gl_VertexID >> 1);
#else
    ivec2 vertex = ivec2(gl_VertexID % mesh_size.x, gl_VertexID / mesh_size.x);
#endif
    uv = vec2(vertex) / vec2(mesh_size - 1);
    if (uv.x > short_row.x) uv.y = clamp(uv.y, short_row.y, short_row.z);
    vec2 shade_size = vec2(textureSize(shades, 0));
    light = textureLod(shades, (uv * (shade_size - 1.0) + 0.5) / shade_size, 0.0).rg;
    position = vec3(2.0 * uv.x - 1.0, textureLod(levels, uv, mesh_lod).r - 0.5, 2.0 * uv.y - 1.0) * extent;
#if WALLS
    light.x = position.y;
    if ((gl_VertexID & 1) == 1) position.y = floor_height;
#endif
    gl_Position = to_clip * vec4(position, 1.0);
}
