// A pool of light around the height field, with its shadow and a grid that continues the axes' ticks.
uniform vec3 extent;
uniform vec3 key_light;
uniform vec3 backdrop;
uniform vec3 pool_light;  // This and the next are added to the backdrop, and are negative on a light one.
uniform vec3 grid_light;
uniform float shadow_strength;
uniform float margin;
uniform vec2 grid_origin;
uniform vec2 grid_step;
uniform float grid_strength;
uniform float line_scale;

in vec2 place;

out vec4 result;

float distance_outside(vec2 point) { return length(max(abs(point) - extent.xz, 0.0)); }

void main() {
    float away = distance_outside(place);
    float glow = 1.0 - smoothstep(0.0, margin, away);
    vec2 cell = (place - grid_origin) / grid_step;
    vec2 change = fwidth(cell);
    vec2 cover = clamp(0.5 * line_scale + 0.5 - abs(fract(cell + 0.5) - 0.5) / change, 0.0, 1.0);
    float grid = max(cover.x, cover.y) * grid_strength * (1.0 - smoothstep(0.1, 0.4, max(change.x, change.y)));
    float shadow = (0.35 + 0.65 * smoothstep(-0.05, 0.2, distance_outside(place + 0.1 * key_light.xz))) *
                   (0.6 + 0.4 * smoothstep(0.0, 0.06, away));
    vec3 lit = (backdrop + pool_light + grid * grid_light) * mix(1.0, shadow, shadow_strength);
    result = vec4(mix(backdrop, lit, glow), 1.0);
}
