// Lights the height field. Colours are squared on the way in and rooted on the way out, to light in linear terms.
uniform sampler2D colours;
uniform sampler2D slopes;
uniform sampler2D levels;
uniform vec3 extent;
uniform vec3 eye;
uniform vec3 key_light;
uniform vec3 fill_light;
uniform vec2 picture_size;
uniform bool flip;
uniform vec2 wire_cells;
uniform float line_scale;
uniform vec2 contour_levels;  // At level 0, and from there to level 1, both in steps between contours.
uniform vec4 section_ends;    // In the kernel's pixels.
uniform vec2 watched;         // As `uv`.
uniform mat4 to_clip;

in vec3 position;
in vec2 uv;
in vec2 light;
#if BARS
flat in vec2 bar_centre;
flat in vec3 face_normal;
#endif

out vec4 result;

vec3 lit(vec3 colour) {
#if BARS
    vec3 normal = face_normal;
#else
    vec2 slope = texture(slopes, uv).rg * extent.y;
    vec3 normal = normalize(vec3(-slope.x, 1.0, -slope.y));
#endif
    if (!gl_FrontFacing) normal = -normal;
    vec3 to_eye = normalize(eye - position);

    float sky = light.x * (0.72 + 0.28 * normal.y);
    float key = max(dot(normal, key_light), 0.0) * mix(0.12, 1.0, light.y);
    float fill = max(dot(normal, fill_light), 0.0) * light.x;
    vec3 diffuse = vec3(0.36, 0.39, 0.45) * sky + vec3(0.84, 0.79, 0.70) * key + vec3(0.16, 0.18, 0.22) * fill;

    // A broad sheen under a tight highlight, as on glazed clay.
    float facing = max(dot(normal, normalize(key_light + to_eye)), 0.0);
    float sheen = pow(facing, 18.0);
    float gloss = (0.05 * sheen + 0.30 * sheen * sheen * sheen * sheen * sheen) * light.y;
    float grazing = 1.0 - clamp(dot(normal, to_eye), 0.0, 1.0);
    float rim = 0.09 * grazing * grazing * grazing * grazing * light.x;

    vec3 total = (colour * colour + 0.004) * diffuse + vec3(1.0, 0.97, 0.9) * gloss + vec3(0.55, 0.7, 1.0) * rim;
    // Bright light rolls off instead of clipping, so that a white surface still shows its shape.
    vec3 excess = max(total - 0.6, 0.0);
    return sqrt(total - excess + excess / (1.0 + 1.6 * excess));
}

vec2 change_on_screen(vec2 value) {
    vec2 across = dFdx(value);
    vec2 down = dFdy(value);
    return max(sqrt(across * across + down * down), 1e-9);
}

vec2 kernel_pixel(vec2 place) { return min(vec2(place.x, flip ? 1.0 - place.y : place.y), 0.999999) * picture_size; }

// White with dark edges, which shows on any colour. `away` is from its middle, and `reach` its half width.
vec3 with_mark(vec3 colour, float away, float reach) {
    colour = mix(colour, vec3(0.04), 0.75 * clamp((reach + 1.1) * line_scale + 0.5 - away, 0.0, 1.0));
    return mix(colour, vec3(1.0), clamp(reach * line_scale + 0.5 - away, 0.0, 1.0));
}

vec3 with_section(vec3 colour, vec2 at) {
    vec2 from = section_ends.xy;
    vec2 run = section_ends.zw - from;
    float span = max(length(run), 1e-6);
    vec2 place = vec2(dot(at - from, run), dot(at - from, vec2(-run.y, run.x))) / span;
    vec2 outside = vec2(max(abs(place.x - 0.5 * span) - 0.5 * span, 0.0), place.y);
    return with_mark(colour, span > 1e-3 ? length(outside / change_on_screen(place)) : 1e6, 1.1);
}

vec2 on_screen(vec3 point) {
    vec4 clip = to_clip * vec4(point, 1.0);
    return clip.xy / clip.w;
}

// Measured on the screen, so that the dot stays round on a slope and shows through a crest in front of it.
vec3 with_watched(vec3 colour) {
    vec3 point = vec3(2.0 * watched.x - 1.0, textureLod(levels, watched, 0.0).r - 0.5, 2.0 * watched.y - 1.0) * extent;
    vec2 here = on_screen(position);
    return with_mark(colour, length((here - on_screen(point)) / change_on_screen(here)), 4.0);
}

void main() {
    vec2 at = kernel_pixel(uv);
    vec2 zoom = 1.0 / change_on_screen(at);
    float hatch = on_hatch(at, min(zoom.x, zoom.y));
#if BARS
    vec3 colour = tinted(texelFetch(colours, ivec2(bar_centre * picture_size), 0).rgb, kernel_pixel(bar_centre), hatch);
    float level = position.y / extent.y + 0.5;
#else
    vec3 colour = tinted(texture(colours, uv).rgb, at, hatch);
    float level = textureLod(levels, uv, 0.0).r;
#endif
    vec3 shown = lit(colour);
#if WIREFRAME
    vec2 cell = uv * wire_cells;
    vec2 change = change_on_screen(cell);
    vec2 cover = clamp(0.55 * line_scale + 0.5 - abs(fract(cell + 0.5) - 0.5) / change, 0.0, 1.0);
    // Where the wires crowd together, their mean replaces them.
    cover = mix(cover, vec2(0.35), smoothstep(0.25, 0.6, change * line_scale));
    shown = mix(0.22 * shown + vec3(0.02, 0.025, 0.035), mix(colour, vec3(1.0), 0.25), max(cover.x, cover.y));
#endif
#if CONTOURS
    float steps = contour_levels.x + level * contour_levels.y;
    shown = with_contour(shown, steps, change_on_screen(vec2(steps)).x, line_scale);
#endif
    shown = with_borders(shown, at, zoom, true);
#if SECTION
    shown = with_section(shown, at);
#endif
#if WATCH
    shown = with_watched(shown);
#endif
    result = vec4(shown, 1.0);
}
