// Reads the picture's values at `count` points along a line, a texel for each, and after them at the watched pixel.
uniform vec2 from;
uniform vec2 to;
uniform int count;
uniform bool between_pixels;
uniform ivec2 watched;

out vec4 result;

vec4 values_of(ivec2 pixel) {
    pixel = clamp(pixel, ivec2(0), picture_size - 1);
    int index = pixel.y * picture_size.x + pixel.x;
    return holds_data(index) ? heights_at(index) : vec4(not_finite(false, true));
}

void main() {
    int point = int(gl_FragCoord.x);
    // Multiplied first, so that a point that should lie on a pixel's centre does.
    vec2 at = from + (to - from) * float(point) / float(max(count - 1, 1));
    if (point >= count) {
        result = values_of(watched);
    } else if (between_pixels) {
        ivec2 first = ivec2(at - 0.5);
        vec2 share = at - 0.5 - vec2(first);
        result = mix(mix(values_of(first), values_of(first + ivec2(1, 0)), share.x),
                     mix(values_of(first + ivec2(0, 1)), values_of(first + 1), share.x), share.y);
    } else {
        result = values_of(ivec2(at));
    }
}
