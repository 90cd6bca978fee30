// The cut sides under the surface, which show its profile.
uniform sampler2D colours;
uniform float floor_height;
uniform float brightness;
uniform vec3 stone_colour;

in vec3 position;
in vec2 uv;
in vec2 light;

out vec4 result;

void main() {
    float below_top = light.x - position.y;
    vec3 stone = stone_colour * (0.62 + 0.38 * smoothstep(0.0, 0.3, position.y - floor_height));
    vec3 colour = mix(stone, textureLod(colours, uv, 0.0).rgb, 0.62 * exp(-45.0 * max(below_top, 0.0)));
    result = vec4(colour * brightness, 1.0);
}
