// A scan whose last block is not full.
#include <cstdio>
#include <cstdlib>
#include <cuda_runtime.h>

__global__ void scan(const float* in, float* out, int n) {
    __shared__ float s[256];
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    s[threadIdx.x] = i < n ? in[i] : 0;
    for (unsigned d = 1; d < blockDim.x; d *= 2) {
        __syncthreads();
        float v;
        if (threadIdx.x >= d) v = s[threadIdx.x] + s[threadIdx.x - d];
        __syncthreads();
        if (threadIdx.x >= d) s[threadIdx.x] = v;
    }
    if (i < n) out[i] = s[threadIdx.x];
}

int main() {
    int n = 1000;
    float *h = (float*)malloc((n) * sizeof(float)), *d_in;
    float *d_out, *r = (float*)malloc((n) * sizeof(float));
    for (int i = 0; i < n; i++) h[i] = rand() % 100;
    cudaMalloc(&d_in, (n) * sizeof(float));
    cudaMalloc(&d_out, (n) * sizeof(float));
    cudaMemcpy(d_in, h, (n) * sizeof(float), cudaMemcpyHostToDevice);
    scan<<<(n + 255) / 256, 256>>>(d_in, d_out, n);
    cudaMemcpy(r, d_out, (n) * sizeof(float), cudaMemcpyDeviceToHost);
    return 0;
}
