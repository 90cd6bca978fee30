// How fast the level changes for each unit of the world, which gives the normal at every screen pixel.
uniform sampler2D levels;
uniform vec2 texel_size;
uniform int reach;

out vec2 slope;

float level_at(int x, int y) { return texelFetch(levels, ivec2(x, y), 0).r; }

void main() {
    ivec2 at = ivec2(gl_FragCoord.xy);
    ivec2 before = max(at - reach, 0);
    ivec2 after = min(at + reach, textureSize(levels, 0) - 1);
    vec2 rise = vec2(level_at(after.x, at.y) - level_at(before.x, at.y), level_at(at.x, after.y) - level_at(at.x, before.y));
#if STEPPED
    // Whole-number heights rise in steps, whose facets would glitter. The corners average them out.
    float first = level_at(after.x, after.y) - level_at(before.x, before.y);
    float second = level_at(after.x, before.y) - level_at(before.x, after.y);
    rise = (rise + vec2(first + second, first - second)) / 3.0;
#endif
    slope = rise / (vec2(max(after - before, 1)) * texel_size);
}
