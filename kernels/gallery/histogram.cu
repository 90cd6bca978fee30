// Each block counts its own values in shared memory, and then
// adds its counts to the global bins.
// @title Histogram
// @launch block=16 grid=2
// @buffer values[32] init=random(0..5)
// @buffer bins[BINS] output
// @view mode=memory select=bins[2]
const int BINS = 6;

__global__ void histogram(const int* values, int* bins) {
    __shared__ int counts[BINS];
    int x = threadIdx.x;
    if (x < BINS) counts[x] = 0;
    __syncthreads();

    int value = values[blockIdx.x * blockDim.x + x];
    atomicAdd(&counts[value], 1);
    __syncthreads();

    if (x < BINS) atomicAdd(&bins[x], counts[x]);
}
