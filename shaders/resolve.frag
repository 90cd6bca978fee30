// Turns the picture's buffers into two textures that can be filtered: its colour, and its height as a level in 0..1.
uniform vec2 footprint;  // Picture pixels for each texel.
uniform int taps;
uniform int channel;
uniform vec2 height_range;  // The low end, and one over the span.

layout(location = 0) out vec4 colour;
layout(location = 1) out float level;

void main() {
    vec4 sum = vec4(0.0);
    for (int tap = 0; tap < taps * taps; ++tap) {
        vec2 within = (vec2(tap % taps, tap / taps) + 0.5) / float(taps);
        int index = index_of(min(ivec2((floor(gl_FragCoord.xy) + within) * footprint), picture_size - 1));
        vec3 here = colour_at(index);
        sum += vec4(here * here, saturated((heights_at(index)[channel] - height_range.x) * height_range.y));
    }
    sum /= float(taps * taps);
    colour = vec4(sqrt(sum.rgb), 1.0);
    level = sum.a;
}
