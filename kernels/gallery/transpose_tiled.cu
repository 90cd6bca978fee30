// Through a tile, a warp reads a row and writes a row. But a
// column of the tile lies all in one bank of shared memory.
// @title Tiled transpose
// @launch block=32x32 grid=2x2
// @buffer a[N][N] init=index
// @buffer b[N][N] output
// @view mode=memory select=block(1,0).warp(5) line=17
const int N = 64, TILE = 32;

__global__ void transpose_tiled(const int* a, int* b) {
    __shared__ int tile[TILE][TILE];
    int x = threadIdx.x, y = threadIdx.y;
    int left = blockIdx.x * TILE, top = blockIdx.y * TILE;

    tile[y][x] = a[(top + y) * N + left + x];
    __syncthreads();
    int value = tile[x][y];
    b[(left + y) * N + top + x] = value;
}
