// Each thread paints one pixel.
__global__ void paint_field(
    $VALUE* out, int width, int height, float t$MOUSE_PARAMETER
) {
    int px = blockIdx.x * blockDim.x + threadIdx.x;
    int py = blockIdx.y * blockDim.y + threadIdx.y;
    if (px >= width || py >= height) return;

    // The shorter side spans -1..1, and y points up.
    float scale = 1.0f / min(width, height);
    float x = (2 * px + 1 - width) * scale;
    float y = (height - 1 - 2 * py) * scale;
    $MOUSE
    out[py * width + px] = $FIELD;
}
