uniform sampler2D source;
uniform int factor;

out vec4 result;

void main() {
    vec3 sum = vec3(0.0);
    for (int tap = 0; tap < factor * factor; ++tap) {
        vec3 colour = texelFetch(source, ivec2(gl_FragCoord.xy) * factor + ivec2(tap % factor, tap / factor), 0).rgb;
        sum += colour * colour;
    }
    result = vec4(sqrt(sum / float(factor * factor)), 1.0);
}
