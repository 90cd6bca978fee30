// A bitonic sort, which swaps some elements in place.
#include <cstdio>
#include <cstdlib>
#include <cuda_runtime.h>

__global__ void exchange(float* v, int j, int k) {
    unsigned i = blockIdx.x * blockDim.x + threadIdx.x, p = i ^ j;
    if (p > i && ((i & k) == 0) == (v[i] > v[p])) { float t = v[i]; v[i] = v[p]; v[p] = t; }
}

int main() {
    int n = 1024;
    float *h = (float*)malloc((n) * sizeof(float)), *d_in;
    float *d_out, *r = (float*)malloc((1) * sizeof(float));
    for (int i = 0; i < n; i++) h[i] = rand() % 100;
    cudaMalloc(&d_in, (n) * sizeof(float));
    cudaMalloc(&d_out, (1) * sizeof(float));
    cudaMemcpy(d_in, h, (n) * sizeof(float), cudaMemcpyHostToDevice);
    for (int k = 2; k <= n; k <<= 1) for (int j = k >> 1; j > 0; j >>= 1) exchange<<<n / 256, 256>>>(d_in, j, k);
    cudaMemcpy(h, d_in, n * 4, cudaMemcpyDeviceToHost);
    return 0;
}
