// The same product with a quarter of the loads: a block copies
// tiles into shared memory, where all its threads use them.
// @title Tiled product
// @launch block=4x4 grid=2x2
// @buffer a[8][INNER] init=random(0..3)
// @buffer b[INNER][COLS] init=random(0..3)
// @buffer c[8][COLS] output
// @view mode=memory select=c[3][5]
const int INNER = 12, COLS = 8;
const int TILE = 4;  // It divides every size.

__global__ void tiled_product(const int* a, const int* b,
                              int* c) {
    __shared__ int tile_a[TILE][TILE];
    __shared__ int tile_b[TILE][TILE];
    int x = threadIdx.x, y = threadIdx.y;
    int row = blockIdx.y * TILE + y;
    int col = blockIdx.x * TILE + x;

    int sum = 0;
    for (int start = 0; start < INNER; start += TILE) {
        tile_a[y][x] = a[row * INNER + start + x];
        tile_b[y][x] = b[(start + y) * COLS + col];
        __syncthreads();  // Both tiles are full.

        for (int k = 0; k < TILE; ++k)
            sum += tile_a[y][k] * tile_b[k][x];
        __syncthreads();  // All have finished with them.
    }
    c[row * COLS + col] = sum;
}
