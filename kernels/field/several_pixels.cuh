// Each thread paints $PIXELS pixels of one row, so the work for the
// row is shared and the stores are wide.
// The 3D view passes `heights` too; otherwise it is null.
__global__ void field_kernel(
    unsigned* __restrict__ picture, float* __restrict__ heights,
    int width, int height, float t, float2 mouse,
    const unsigned* __restrict__ colour_map, float2 range
) {
    // Four neighbours go in one 16-byte store. The next four are the
    // next thread's, so that a warp's store fills whole sectors; with
    // eight neighbours each, the kernel takes twice as long.
    constexpr int run = $PIXELS % 4 == 0 ? 4 : 1;
    constexpr int turns = $PIXELS / run;
    int py = (blockIdx.y * blockDim.z + threadIdx.z) * blockDim.y +
             threadIdx.y;
    if (py >= height) return;

    // The shorter side spans -1..1, and y points up.
    float scale = 1.0f / min(width, height);
    float y = (height - 1 - 2 * py) * scale;
    $MOUSE

#pragma unroll
    for (int turn = 0; turn < turns; ++turn) {
        unsigned stretch = blockIdx.x * turns + turn;
        int first = (stretch * blockDim.x + threadIdx.x) * run;
        if (first >= width) return;

        unsigned colours[4];
        float levels[4];
        float left = 2 * first + 1 - width;
#pragma unroll
        for (int i = 0; i < run; ++i) {
            [[maybe_unused]] int px = first + i;
            float x = (left + 2 * i) * scale;
            $VALUE value = $FIELD;
            colours[i] = field_colour(value, colour_map, range);
            levels[i] = field_height(value);
        }

        // A 16-byte store must start on a multiple of 16 bytes.
        // The 2D view gets the shortest path.
        int index = py * width + first;
        if (run == 4 && width % 4 == 0 && !heights) {
            ((uint4*)picture)[index >> 2] = make_uint4(
                colours[0], colours[1], colours[2], colours[3]);
        } else {
#pragma unroll
            for (int i = 0; i < run; ++i) {
                if (i >= width - first) return;
                picture[index + i] = colours[i];
                if (heights) heights[index + i] = levels[i];
            }
        }
    }
}
