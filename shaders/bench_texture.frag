// A baseline for the benchmark: the plainest full-screen draw.
uniform sampler2D pixels;

out vec4 result;

void main() { result = texelFetch(pixels, ivec2(gl_FragCoord.xy), 0); }
