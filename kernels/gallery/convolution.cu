// Each result is a weighted sum of five neighbours, so a block's
// tile needs a halo of two more cells at each end.
// @title Convolution
// @launch block=8 grid=3
// @buffer a[N] init=random(0..5)
// @buffer b[N] output
// @view mode=memory select=b[8]
const int N = 24, BLOCK = 8, HALO = 2;
__constant__ int mask[2 * HALO + 1] = {1, 2, 3, 2, 1};

__global__ void convolution(const int* a, int* b) {
    __shared__ int tile[HALO + BLOCK + HALO];
    int x = threadIdx.x, first = blockIdx.x * BLOCK;

    for (int j = x; j < HALO + BLOCK + HALO; j += BLOCK) {
        int i = first - HALO + j;
        tile[j] = i >= 0 && i < N ? a[i] : 0;
    }
    __syncthreads();

    int sum = 0;
    for (int k = 0; k <= 2 * HALO; ++k)
        sum += mask[k] * tile[x + k];
    b[first + x] = sum;
}
