// Each block sums its part in global memory.
#include <cstdio>
#include <cstdlib>
#include <cuda_runtime.h>

__global__ void reduce(int* data, int* out, int n) {
    int* mine = data + blockIdx.x * blockDim.x;
    int t = threadIdx.x;
    if (blockIdx.x * blockDim.x + t >= n) return;
    for (int s = 1; s < blockDim.x; s *= 2) {
        if (t % (2 * s) == 0) mine[t] += mine[t + s];
        __syncthreads();
    }
    if (t == 0) out[blockIdx.x] = mine[0];
}

int main() {
    int n = 2048;
    int *h = (int*)malloc((n) * sizeof(int)), *d_in;
    int *d_out, *r = (int*)malloc((n / 256) * sizeof(int));
    for (int i = 0; i < n; i++) h[i] = rand() % 100;
    cudaMalloc(&d_in, (n) * sizeof(int));
    cudaMalloc(&d_out, (n / 256) * sizeof(int));
    cudaMemcpy(d_in, h, (n) * sizeof(int), cudaMemcpyHostToDevice);
    reduce<<<n / 256, 256>>>(d_in, d_out, n);
    cudaMemcpy(r, d_out, (n / 256) * sizeof(int), cudaMemcpyDeviceToHost);
    return 0;
}
