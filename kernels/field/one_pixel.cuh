// Each thread paints one pixel.
// The 3D view passes `heights` too; otherwise it is null.
__global__ void field_kernel(
    unsigned* __restrict__ picture, float* __restrict__ heights,
    int width, int height, float t, float2 mouse,
    const unsigned* __restrict__ colour_map, float2 range
) {
    int px = blockIdx.x * blockDim.x + threadIdx.x;
    int py = blockIdx.y * blockDim.y + threadIdx.y;
    py = py * blockDim.z + threadIdx.z;
    if (px >= width || py >= height) return;

    // The shorter side spans -1..1, and y points up.
    float scale = 1.0f / min(width, height);
    float x = (2 * px + 1 - width) * scale;
    float y = (height - 1 - 2 * py) * scale;
    $MOUSE
    $VALUE value = $FIELD;

    int index = py * width + px;
    picture[index] = field_colour(value, colour_map, range);
    if (heights) heights[index] = field_height(value);
}
