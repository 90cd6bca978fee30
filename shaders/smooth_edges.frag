// Anti-aliasing for a CPU that draws, where multisampling would cost as much again as the whole view: a pixel on a
// sharp edge is averaged with its neighbours along that edge.
uniform sampler2D source;

out vec4 result;

float brightness(vec2 uv) { return dot(textureLod(source, uv, 0.0).rgb, vec3(0.3, 0.5, 0.2)); }

void main() {
    vec2 texel = 1.0 / vec2(textureSize(source, 0));
    vec2 uv = gl_FragCoord.xy * texel;
    result = texelFetch(source, ivec2(gl_FragCoord.xy), 0);
    float falling = brightness(uv + 0.5 * texel) - brightness(uv - 0.5 * texel);
    float rising = brightness(uv + vec2(0.5, -0.5) * texel) - brightness(uv + vec2(-0.5, 0.5) * texel);
    vec2 along = vec2(rising - falling, rising + falling);
    if (length(along) < 0.07) return;
    vec2 reach = normalize(along) * texel;
    // The nearer an edge is to level or upright, the longer its steps are.
    reach *= clamp(0.5 * length(along) / max(min(abs(along.x), abs(along.y)), 1e-6), 0.7, 1.5);
    result = 0.3 * result + 0.35 * (textureLod(source, uv + reach, 0.0) + textureLod(source, uv - reach, 0.0));
}
