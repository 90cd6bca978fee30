// Draws an OverlayLayer. The program defines TINT, HATCHED, and BORDERS as their number. `at` counts the kernel's pixels.

uniform sampler2D overlay_tint;  // Premultiplied.
uniform usampler2DArray border_distances;
uniform vec2 overlay_size;
uniform vec4 border_colours[3];
uniform float border_widths[3];
uniform float hatch_gain;
uniform float hatch_spacing;  // In the kernel's pixels.

float within_overlay(vec2 at) { return float(all(greaterThanEqual(at, vec2(0.0))) && all(lessThan(at, overlay_size))); }

// How much of a screen pixel a line of the hatching covers, where `zoom` of them span one of the picture's.
float on_hatch(vec2 at, float zoom) {
    float period = hatch_spacing * zoom;
    return clamp(period / 16.0 + 0.5 - abs(fract((at.x + at.y) / hatch_spacing) - 0.5) * period, 0.0, 1.0);
}

vec3 tinted(vec3 colour, vec2 at, float hatch) {
#if TINT
    vec4 tint = texture(overlay_tint, at / overlay_size) * within_overlay(at);
#if HATCHED
    tint *= mix(1.0, min(hatch_gain, 1.0 / max(tint.a, 1e-6)), hatch);
#endif
    colour = colour * (1.0 - tint.a) + tint.rgb;
#endif
    return colour;
}

// `zoom` is screen pixels for each of the picture's, along its two axes. Lines that are not `soft` cover whole screen
// pixels, which suits a view whose axes are the screen's.
vec3 with_borders(vec3 colour, vec2 at, vec2 zoom, bool soft) {
    for (int level = 0; level < BORDERS; ++level) {
        vec4 pixels = vec4(texelFetch(border_distances, ivec3(clamp(at, vec2(0.0), overlay_size - 1.0), level), 0));
        vec2 before = (pixels.xz + fract(at)) * zoom;
        vec2 after = (pixels.yw + 1.0 - fract(at)) * zoom;
        float reach = 0.5 * border_widths[level];
        vec2 cover = soft ? clamp(reach + 0.5 - min(before, after), 0.0, 1.0)
                          : max(step(before, vec2(reach - 0.001)), step(after, vec2(reach + 0.001)));
        cover *= smoothstep(2.5, 6.0, (before + after) / border_widths[level]);
        vec4 line = border_colours[level];
        colour = mix(colour, line.rgb, line.a * max(cover.x, cover.y) * within_overlay(at));
    }
    return colour;
}
