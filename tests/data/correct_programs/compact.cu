// Keeps the large elements, so the output's end stays unwritten.
#include <cstdio>
#include <cstdlib>
#include <cuda_runtime.h>

__global__ void keep(const int* in, int* out, int* count, int n) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i < n && in[i] > 50) out[atomicAdd(count, 1)] = in[i];
}

int main() {
    int n = 1000, *d_count;
    cudaMalloc(&d_count, 4);
    cudaMemset(d_count, 0, 4);
    int *h = (int*)malloc((n) * sizeof(int)), *d_in;
    int *d_out, *r = (int*)malloc((n) * sizeof(int));
    for (int i = 0; i < n; i++) h[i] = rand() % 100;
    cudaMalloc(&d_in, (n) * sizeof(int));
    cudaMalloc(&d_out, (n) * sizeof(int));
    cudaMemcpy(d_in, h, (n) * sizeof(int), cudaMemcpyHostToDevice);
    keep<<<4, 256>>>(d_in, d_out, d_count, n);
    cudaMemcpy(r, d_out, (n) * sizeof(int), cudaMemcpyDeviceToHost);
    return 0;
}
