// The source's colours and the result's are premultiplied by their alpha.
uniform sampler2D source;
uniform int factor;

out vec4 result;

void main() {
    vec4 sum = vec4(0.0);
    for (int tap = 0; tap < factor * factor; ++tap) {
        vec4 colour = texelFetch(source, ivec2(gl_FragCoord.xy) * factor + ivec2(tap % factor, tap / factor), 0);
        sum += vec4(colour.rgb * colour.rgb / max(colour.a, 1e-6), colour.a);
    }
    result = vec4(sqrt(sum.rgb / max(sum.a, 1e-6)), 1.0) * (sum.a / float(factor * factor));
}
