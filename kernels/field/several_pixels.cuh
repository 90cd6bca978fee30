// Each thread paints $PIXELS pixels of one row, so the work for the row is shared and the stores are wide.
// The 3D view passes `heights` too; otherwise it is null.
__global__ void field_kernel(unsigned* __restrict__ picture, float* __restrict__ heights, int width, int height,
                             float t, float2 mouse, const unsigned* __restrict__ colour_map, float2 range) {
    constexpr int pixels = $PIXELS;
    int first = (blockIdx.x * blockDim.x + threadIdx.x) * pixels;
    int py = (blockIdx.y * blockDim.z + threadIdx.z) * blockDim.y + threadIdx.y;
    if (first >= width || py >= height) return;

    // The shorter side spans -1..1, and y points up.
    float scale = 1.0f / min(width, height);
    float left = 2 * first + 1 - width;
    float y = (height - 1 - 2 * py) * scale;
    $MOUSE

    unsigned colours[pixels];
    float levels[pixels];
#pragma unroll
    for (int i = 0; i < pixels; ++i) {
        [[maybe_unused]] int px = first + i;
        float x = (left + 2 * i) * scale;
        $VALUE value = $FIELD;
        colours[i] = field_colour(value, colour_map, range);
        levels[i] = field_height(value);
    }

    // Four pixels go in one 16-byte store, if they start on a multiple of 16 bytes and all lie within the row.
    int index = py * width + first;
    if (pixels % 4 == 0 && index % 4 == 0 && first + pixels <= width) {
#pragma unroll
        for (int i = 0; i + 3 < pixels; i += 4) {
            *(uint4*)&picture[index + i] = make_uint4(colours[i], colours[i + 1], colours[i + 2], colours[i + 3]);
            if (heights) *(float4*)&heights[index + i] = make_float4(levels[i], levels[i + 1], levels[i + 2], levels[i + 3]);
        }
    } else {
#pragma unroll
        for (int i = 0; i < pixels; ++i) {
            if (first + i >= width) break;
            picture[index + i] = colours[i];
            if (heights) heights[index + i] = levels[i];
        }
    }
}
