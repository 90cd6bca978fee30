// A baseline for the benchmark: the gallery's ripple with no CUDA at all.
uniform ivec2 size;
uniform float t;
uniform sampler2D colours;

out vec4 result;

void main() {
    const float turn = 6.2831853;
    float r = length((2.0 * gl_FragCoord.xy - vec2(size)) / float(min(size.x, size.y)));
    float value = exp(-0.9 * r) * cos(r * (turn / 0.25) - turn * fract(0.75 * t));
    result = texture(colours, vec2(0.5 * value + 0.5, 0.5));
}
