// All blocks add to one number.
#include <cstdio>
#include <cstdlib>
#include <cuda_runtime.h>

__global__ void sum(const int* in, int* out, int n) {
    int v = 0;
    for (int i = blockIdx.x * blockDim.x + threadIdx.x; i < n; i += gridDim.x * blockDim.x) v += in[i];
    for (int d = 16; d > 0; d /= 2) v += __shfl_down_sync(0xffffffff, v, d);
    __shared__ int part[32];
    if (threadIdx.x % 32 == 0) part[threadIdx.x / 32] = v;
    __syncthreads();
    if (threadIdx.x < 32) {
        v = threadIdx.x < blockDim.x / 32 ? part[threadIdx.x] : 0;
        for (int d = 16; d > 0; d /= 2) v += __shfl_down_sync(0xffffffff, v, d);
        if (threadIdx.x == 0) atomicAdd(out, v);
    }
}

int main() {
    int n = 5000;
    int *h = (int*)malloc((n) * sizeof(int)), *d_in;
    int *d_out, *r = (int*)malloc((1) * sizeof(int));
    for (int i = 0; i < n; i++) h[i] = rand() % 100;
    cudaMalloc(&d_in, (n) * sizeof(int));
    cudaMalloc(&d_out, (1) * sizeof(int));
    cudaMemcpy(d_in, h, (n) * sizeof(int), cudaMemcpyHostToDevice);
    cudaMemset(d_out, 0, 4);
    sum<<<4, 128>>>(d_in, d_out, n);
    cudaMemcpy(r, d_out, (1) * sizeof(int), cudaMemcpyDeviceToHost);
    return 0;
}
