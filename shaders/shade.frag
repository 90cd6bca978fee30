// For each vertex of the mesh: its level, and how much of the sky and of the key light reach it.
uniform sampler2D levels;
uniform ivec2 mesh_size;
uniform float mesh_lod;
uniform vec3 extent;  // Half the width, the height of level 1, half the depth.
uniform vec3 key_light;
uniform int shadow_taps;

out vec3 shade;

// The tangent of the angle at which the ground is seen, `reach` away along `direction`.
float horizon(vec2 uv, float level, vec2 direction, float reach) {
    vec2 there = uv + direction * reach / (2.0 * extent.xz);
    if (there != clamp(there, 0.0, 1.0)) return -1.0;
    return (textureLod(levels, there, mesh_lod).r - level) * extent.y / reach;
}

void main() {
    vec2 uv = floor(gl_FragCoord.xy) / vec2(mesh_size - 1);
    float level = textureLod(levels, uv, mesh_lod).r;

    float hidden = 0.0;
    for (int tap = 0; tap < shadow_taps; ++tap) {
        float angle = 2.39996 * float(tap);  // The golden angle spreads any number of taps evenly.
        float reach = 0.02 + 0.16 * (float(tap) + 0.5) / float(shadow_taps);
        float rise = max(horizon(uv, level, vec2(cos(angle), sin(angle)), reach), 0.0);
        hidden += rise * inversesqrt(1.0 + rise * rise);
    }

    float sun = key_light.y / length(key_light.xz);
    float steepest = -1.0;
    for (int tap = 1; tap <= shadow_taps; ++tap) {
        float along = float(tap) / float(shadow_taps);
        float reach = 0.005 + along * (0.3 + 0.7 * along) * extent.y / sun;
        steepest = max(steepest, horizon(uv, level, normalize(key_light.xz), reach));
    }
    shade = vec3(level, 1.0 - hidden / float(shadow_taps), smoothstep(1.5 * sun, 0.6 * sun, steepest));
}
