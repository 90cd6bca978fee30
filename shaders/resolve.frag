// Turns the picture's buffers into two textures that can be filtered: its colour, and its height as a level in 0..1.
// Each texel is the mean of TAPS by TAPS pixels.
uniform vec2 footprint;  // Picture pixels for each texel.
uniform int channel;
uniform vec2 height_range;  // The low end, and one over the span.

layout(location = 0) out vec4 colour;
layout(location = 1) out float level;

void main() {
    vec4 sum = vec4(0.0);
    for (int tap = 0; tap < TAPS * TAPS; ++tap) {
        vec2 within = (vec2(tap % TAPS, tap / TAPS) + 0.5) / float(TAPS);
        int index = index_of(min(ivec2((floor(gl_FragCoord.xy) + within) * footprint), picture_size - 1));
        // A cell with no data is not drawn, but filtering would blend it into its neighbours.
        if (!holds_data(index)) index = max(index - picture_size.x, 0);
        vec3 here = colour_at(index);
        sum += vec4(here * here, saturated((heights_at(index)[channel] - height_range.x) * height_range.y));
    }
    sum /= float(TAPS * TAPS);
    colour = vec4(sqrt(sum.rgb), 1.0);
    level = sum.a;
}
