// A quantum particle in flight, with its phase as hue. The
// narrower it starts, the faster it spreads.
// @title Wave packet
// @formula start = (-0.8, -0.2)
// @formula finish = (1.2, 0.3)
// @formula k = 20 [10..80]
// @formula size = 0.32 [0.06..0.5]
// @formula flight = (finish - start) fract(t / 6)
// @formula heading = (finish - start) / dist(start, finish)
// @formula age = length(flight) / (k size^2)
// @formula spread = 1 + age^2
// @formula bell = dist(start + flight)^2 / (2 size^2 spread)
// @formula along = dot(heading, (x, y) - start - flight / 2)
// @formula phase = k along + age bell - atan(age)
// @formula amplitude = exp(-bell) / sqrt(spread)
// @formula hsv(phase / (2 pi), 0.9 - 0.45 amplitude, tanh(2.5 amplitude))

__constant__ float2 start = {-0.8f, -0.2f};  // @point
__constant__ float2 finish = {1.2f, 0.3f};  // @point
__constant__ float k = 20.0f;  // @range 10..80
__constant__ float size = 0.32f;  // @range 0.06..0.5

__device__ float2 operator-(float2 a, float2 b) {
    return make_float2(a.x - b.x, a.y - b.y);
}

__device__ float fract(float a) { return a - floorf(a); }

__device__ float2 operator*(float2 a, float s) {
    return make_float2(a.x * s, a.y * s);
}

__device__ float dist(float2 a, float2 b) {
    float dx = a.x - b.x, dy = a.y - b.y;
    return sqrtf(dx * dx + dy * dy);
}

__device__ float2 operator/(float2 a, float s) {
    return make_float2(a.x / s, a.y / s);
}

__device__ float length(float2 p) { return sqrtf(p.x * p.x + p.y * p.y); }

__device__ float square(float a) { return a * a; }

__device__ float2 operator+(float2 a, float2 b) {
    return make_float2(a.x + b.x, a.y + b.y);
}

__device__ float dot(float2 a, float2 b) { return a.x * b.x + a.y * b.y; }

// Each channel is full for a third of the hues, and dark for a third.
__device__ float3 hsv(float hue, float saturation, float value) {
    float h = 6.0f * (hue - floorf(hue));
    float red = __saturatef(fabsf(h - 3.0f) - 1.0f);
    float green = __saturatef(2.0f - fabsf(h - 2.0f));
    float blue = __saturatef(2.0f - fabsf(h - 4.0f));
    float vivid = value * __saturatef(saturation);
    float grey = value - vivid;
    return make_float3(grey + vivid * red, grey + vivid * green,
                       grey + vivid * blue);
}

__device__ float3 field(float x, float y, float t) {
    const float pi = 3.14159265f;
    float2 here = make_float2(x, y);
    float2 flight = (finish - start) * fract(t / 6.0f);
    float2 heading = (finish - start) / dist(start, finish);
    float age = length(flight) / (k * square(size));
    float spread = 1.0f + square(age);
    float bell = square(dist(start + flight, here)) /
            (2.0f * square(size) * spread);
    float along =
            dot(heading, make_float2(x, y) - start - flight / 2.0f);
    float phase = k * along + age * bell - atanf(age);
    float amplitude = expf(-bell) / sqrtf(spread);
    return hsv(phase / (2.0f * pi), 0.9f - 0.45f * amplitude,
            tanhf(2.5f * amplitude));
}
