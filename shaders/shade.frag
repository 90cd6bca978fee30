// For each point of a grid over the mesh: how much of the sky and of the key light reach it. TAPS is a constant, so
// that the loops unroll and their directions are worked out once.
uniform sampler2D levels;
uniform ivec2 shade_size;
uniform float mesh_lod;
uniform vec3 extent;  // Half the width, the height of level 1, half the depth.
uniform vec3 key_light;

out vec2 shade;

// The tangent of the angle at which the ground is seen, `reach` away along `direction`.
float horizon(vec2 uv, float level, vec2 direction, float reach) {
    vec2 there = uv + (direction * reach) * (0.5 / extent.xz);
    float rise = (textureLod(levels, there, mesh_lod).r - level) * (extent.y / reach);
    return there == clamp(there, 0.0, 1.0) ? rise : -1.0;
}

void main() {
    vec2 uv = floor(gl_FragCoord.xy) / vec2(shade_size - 1);
    float level = textureLod(levels, uv, mesh_lod).r;

    float hidden = 0.0;
    for (int tap = 0; tap < TAPS; ++tap) {
        float angle = 2.39996 * float(tap);  // The golden angle spreads any number of taps evenly.
        float reach = 0.02 + 0.16 * (float(tap) + 0.5) / float(TAPS);
        float rise = max(horizon(uv, level, vec2(cos(angle), sin(angle)), reach), 0.0);
        hidden += rise * inversesqrt(1.0 + rise * rise);
    }

    float sun = key_light.y / length(key_light.xz);
    float steepest = -1.0;
    for (int tap = 1; tap <= TAPS; ++tap) {
        float along = float(tap) / float(TAPS);
        float reach = 0.005 + along * (0.3 + 0.7 * along) * extent.y / sun;
        steepest = max(steepest, horizon(uv, level, normalize(key_light.xz), reach));
    }
    shade = vec2(1.0 - hidden / float(TAPS), 1.0 - smoothstep(0.6 * sun, 1.5 * sun, steepest));
}
