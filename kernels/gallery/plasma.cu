// Four sine waves added up and turned into colour.
// @title Plasma
__constant__ float scale = 3.0f;  // @range 0.5..12
__constant__ float speed = 0.8f;  // @range 0..4
__constant__ float3 base = {0.55f, 0.40f, 0.58f};      // @colour
__constant__ float3 contrast = {0.45f, 0.38f, 0.36f};  // @colour

__device__ float3 field(float x, float y, float t) {
    float s = speed * t, u = scale * x, v = scale * y;
    float du = u - 2.0f * cosf(0.4f * s);
    float dv = v - 2.0f * sinf(0.3f * s);
    float sum = sinf(u + s) + sinf(0.8f * v - 0.7f * s) +
                sinf(0.6f * (u + v) + 0.5f * s) +
                sinf(1.3f * sqrtf(du * du + dv * dv + 1.0f) - s);
    float red = base.x + contrast.x * cosf(1.2f * sum);
    float green = base.y + contrast.y * cosf(1.2f * sum + 0.9f);
    float blue = base.z + contrast.z * cosf(1.2f * sum + 2.6f);
    return make_float3(red, green, blue);
}
