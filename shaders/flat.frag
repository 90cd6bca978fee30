// The 2D view. The picture point at the target's corner comes in two parts, since one float is too coarse for a large
// picture at a high zoom.
uniform ivec2 corner_pixel;
uniform vec2 corner_fraction;
uniform float footprint;  // Picture pixels for each target pixel.
uniform vec3 backdrop;

out vec4 result;

const int max_taps = 32;

vec3 mean_colour(vec2 low, vec2 high) {
    ivec2 first = ivec2(floor(low + 0.0001));
    ivec2 last = max(ivec2(ceil(high - 0.0001)) - 1, first);
    int stride = 1 + int(footprint) / max_taps;
    vec4 sum = vec4(0.0);
    for (int y = first.y; y <= last.y; y += stride) {
        float rows = min(float(y + 1), high.y) - max(float(y), low.y);
        for (int x = first.x; x <= last.x; x += stride) {
            vec3 colour = colour_at(index_of(clamp(corner_pixel + ivec2(x, y), ivec2(0), picture_size - 1)));
            // Squares add up nearly as light does, so fine bright detail does not turn dark.
            sum += vec4(colour * colour, 1.0) * rows * (min(float(x + 1), high.x) - max(float(x), low.x));
        }
    }
    return sqrt(sum.rgb / sum.a);
}

void main() {
    vec2 centre = corner_fraction + gl_FragCoord.xy * footprint;
    vec2 start = vec2(-corner_pixel);
    vec2 end = vec2(picture_size - corner_pixel);
    vec3 colour = backdrop;
    // The second pair of tests keeps a picture that is thinner than a target pixel in view.
    vec2 slack = max(0.5 * (footprint - vec2(picture_size)), 0.0);
    if (all(greaterThanEqual(centre, start - slack)) && all(lessThanEqual(centre, end + slack))) {
        colour = mean_colour(max(centre - 0.5 * footprint, start), min(centre + 0.5 * footprint, end));
    }
    vec2 at = vec2(corner_pixel) + centre;
    if (flip) at.y = float(picture_size.y) - at.y;
    result = vec4(with_borders(tinted(colour, at), at, vec2(1.0 / footprint), false), 1.0);
}
