// A block adds 16 numbers in four rounds. In each, the upper
// half of the sums is added to the lower.
// @title Reduction
// @launch block=16 grid=2
// @buffer a[32] init=random(1..9)
// @buffer totals[2] output
// @view mode=memory select=totals[0]
const int BLOCK = 16;

__global__ void reduction(const int* a, int* totals) {
    __shared__ int sums[BLOCK];
    int x = threadIdx.x;
    sums[x] = a[blockIdx.x * BLOCK + x];
    __syncthreads();

    for (int pairs = BLOCK / 2; pairs > 0; pairs /= 2) {
        if (x < pairs) sums[x] += sums[x + pairs];
        __syncthreads();
    }
    if (x == 0) totals[blockIdx.x] = sums[0];
}
