// The 2D view. The picture point at the target's corner comes in two parts, since one float is too coarse for a large
// picture at a high zoom.
uniform ivec2 corner_pixel;
uniform vec2 corner_fraction;
uniform float footprint;  // Picture pixels for each target pixel.
uniform vec3 backdrop;
uniform int contour_channel;
uniform vec2 contour_levels;  // The first, and one over the step.
uniform float line_scale;

out vec4 result;

vec3 shown_at(ivec2 pixel) {
    int index = index_of(pixel);
    return holds_data(index) ? colour_at(index) : backdrop;
}

// One picture pixel's light, weighted by how much of it lies between `low` and `high`. Squares add up nearly as light
// does, so fine bright detail does not turn dark.
vec4 share_of(ivec2 pixel, vec2 low, vec2 high) {
    vec2 sides = max(min(vec2(pixel + 1), high) - max(vec2(pixel), low), 0.0);
    vec3 colour = shown_at(clamp(corner_pixel + pixel, ivec2(0), picture_size - 1));
    return vec4(colour * colour, 1.0) * (sides.x * sides.y);
}

// TAPS is the most picture pixels that a target pixel can touch each way, or 0 if they are many.
vec3 mean_colour(vec2 low, vec2 high) {
#if TAPS == 1
    return shown_at(clamp(corner_pixel + ivec2(floor(0.5 * (low + high))), ivec2(0), picture_size - 1));
#else
    ivec2 first = ivec2(floor(low));
    vec4 sum = vec4(0.0);
#if TAPS > 1
    for (int tap = 0; tap < TAPS * TAPS; ++tap) sum += share_of(first + ivec2(tap % TAPS, tap / TAPS), low, high);
#else
    int stride = 1 + int(footprint) / 32;
    for (int y = first.y; float(y) < high.y; y += stride) {
        for (int x = first.x; float(x) < high.x; x += stride) sum += share_of(ivec2(x, y), low, high);
    }
#endif
    return sqrt(sum.rgb / max(sum.a, 1e-20));
#endif
}

float level_at(ivec2 shown) {
    int index = index_of(min(shown, picture_size - 1));
    if (!holds_data(index)) return not_finite(false, true);
    return (heights_at(index)[contour_channel] - contour_levels.x) * contour_levels.y;
}

// `at` is in the picture as it is shown. The level runs straight from each pixel's centre to the next.
vec3 contoured(vec3 colour, vec2 at) {
    if (any(lessThan(at, vec2(0.0))) || any(greaterThan(at, vec2(picture_size)))) return colour;
    ivec2 first = clamp(ivec2(at - 0.5), ivec2(0), max(picture_size - 2, 0));
    vec2 share = at - 0.5 - vec2(first);
    vec2 left = vec2(level_at(first), level_at(first + ivec2(0, 1)));
    vec2 right = vec2(level_at(first + ivec2(1, 0)), level_at(first + 1));
    vec2 rows = mix(left, right, share.x);
    vec2 slope = vec2(mix(right.x - left.x, right.y - left.y, share.y), rows.y - rows.x);
    return with_contour(colour, mix(rows.x, rows.y, share.y), length(slope) * footprint, line_scale);
}

void main() {
    vec2 centre = corner_fraction + gl_FragCoord.xy * footprint;
    vec3 colour = backdrop;
#if ONE_TO_ONE
    // At a zoom of 1, whole numbers do.
    ivec2 pixel = corner_pixel + ivec2(gl_FragCoord.xy);
    if (all(lessThan(uvec2(pixel), uvec2(picture_size)))) colour = shown_at(pixel);
#else
    vec2 start = vec2(-corner_pixel);
    vec2 end = vec2(picture_size - corner_pixel);
    // The second pair of tests keeps a picture that is thinner than a target pixel in view.
    vec2 slack = max(0.5 * (footprint - vec2(picture_size)), 0.0);
    if (all(greaterThanEqual(centre, start - slack)) && all(lessThanEqual(centre, end + slack))) {
        colour = mean_colour(max(centre - 0.5 * footprint, start), min(centre + 0.5 * footprint, end));
    }
#endif
    vec2 at = vec2(corner_pixel) + centre;
#if CONTOURS
    colour = contoured(colour, at);
#endif
    if (flip) at.y = float(picture_size.y) - at.y;
    colour = tinted(colour, at, on_hatch(at, 1.0 / footprint));
    result = vec4(with_borders(colour, at, vec2(1.0 / footprint), false), 1.0);
}
