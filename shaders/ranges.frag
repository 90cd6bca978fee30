// Reduces one square of the picture to the extremes and moments of each possible height.
uniform int stride;
uniform int taps;

layout(location = 0) out vec4 lowest;
layout(location = 1) out vec4 highest;
layout(location = 2) out vec4 mean;
layout(location = 3) out vec4 mean_square;

void main() {
    ivec2 first = ivec2(gl_FragCoord.xy) * taps * stride;
    ivec2 end = min(first + taps * stride, picture_size);
    lowest = vec4(3e38);
    highest = vec4(-3e38);
    mean = mean_square = vec4(0.0);
    float count = 0.0;
    for (int y = first.y; y < end.y; y += stride) {
        for (int x = first.x; x < end.x; x += stride) {
            int index = y * picture_size.x + x;
            vec4 values = heights_at(index);
            if (!holds_data(index) || !all_finite(values)) continue;
            lowest = min(lowest, values);
            highest = max(highest, values);
            mean += values;
            mean_square += values * values;
            count += 1.0;
        }
    }
    mean /= max(count, 1.0);
    mean_square /= max(count, 1.0);
}
