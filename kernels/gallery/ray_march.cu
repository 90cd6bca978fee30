// Each thread walks one ray, in steps as long as the distance
// to the nearest surface.
// @title Ray-marched ring
// @launch size=800x450
__constant__ float3 paint = {1.0f, 0.45f, 0.18f};  // @colour
__constant__ float thickness = 0.24f;              // @range 0.05..0.5
__constant__ float melt = 0.4f;                    // @range 0.01..1

// `turn` holds the cosine and sine of the ring's tilt; the ball
// swings through the ring to `ball`.
__device__ float distance(float x, float y, float z,
                          float2 turn, float ball) {
    float v = turn.x * y - turn.y * z;
    float w = turn.y * y + turn.x * z;
    float around = sqrtf(x * x + w * w) - 0.85f;
    float ring = sqrtf(around * around + v * v) - thickness;
    float sphere = sqrtf((x - ball) * (x - ball) + y * y + z * z) - 0.38f;
    float near = fmaxf(melt - fabsf(ring - sphere), 0.0f);
    return fminf(ring, sphere) - near * near / (4.0f * melt);
}

__device__ float3 field(float x, float y, float t) {
    float2 turn = make_float2(cosf(0.6f * t + 0.7f),
                              sinf(0.6f * t + 0.7f));
    float ball = 1.6f * sinf(0.8f * t + 0.9f);
    float forward = rsqrtf(x * x + y * y + 9.0f);
    float dx = x * forward, dy = y * forward, dz = -3.0f * forward;

    float travelled = 2.5f, gap = 1.0f;
    for (int i = 0; i < 48 && gap > 0.002f && travelled < 6.0f; ++i) {
        gap = distance(travelled * dx, travelled * dy,
                       4.2f + travelled * dz, turn, ball);
        travelled += gap;
    }
    float sky = 1.0f / (1.0f + 0.6f * (x * x + y * y));
    if (gap > 0.02f) {
        return make_float3(0.03f + 0.07f * sky,
                           0.04f + 0.12f * sky,
                           0.09f + 0.20f * sky);
    }

    // The surface faces the way in which the distance grows.
    float px = travelled * dx, py = travelled * dy;
    float pz = 4.2f + travelled * dz;
    float here = distance(px, py, pz, turn, ball);
    float nx = (distance(px + 0.002f, py, pz, turn, ball) - here) / 0.002f;
    float ny = (distance(px, py + 0.002f, pz, turn, ball) - here) / 0.002f;
    float nz = (distance(px, py, pz + 0.002f, turn, ball) - here) / 0.002f;
    float unit = rsqrtf(nx * nx + ny * ny + nz * nz + 1e-9f);
    float lit = unit * (-0.45f * nx + 0.65f * ny + 0.61f * nz);
    float light = 0.18f + 0.8f * __saturatef(lit);
    float glint = unit * (-0.25f * nx + 0.36f * ny + 0.899f * nz);
    float shine = 0.7f * powf(__saturatef(glint), 50.0f);
    float edge = powf(__saturatef(1.0f - unit * nz), 3.0f);
    return make_float3(paint.x * light + shine + 0.10f * edge,
                       paint.y * light + shine + 0.30f * edge,
                       paint.z * light + shine + 0.60f * edge);
}
