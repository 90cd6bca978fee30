// One spare column starts each row of the tile a bank further
// on, so a column lies in 32 different banks.
// @title Padded transpose
// @launch block=32x32 grid=2x2
// @buffer a[N][N] init=index
// @buffer b[N][N] output
// @view mode=memory select=block(1,0).warp(5) line=17
const int N = 64, TILE = 32;

__global__ void transpose_padded(const int* a, int* b) {
    __shared__ int tile[TILE][TILE + 1];
    int x = threadIdx.x, y = threadIdx.y;
    int left = blockIdx.x * TILE, top = blockIdx.y * TILE;

    tile[y][x] = a[(top + y) * N + left + x];
    __syncthreads();
    int value = tile[x][y];
    b[(left + y) * N + top + x] = value;
}
