// One sum for each block.
#include <cstdio>
#include <cstdlib>
#include <cuda_runtime.h>

__global__ void reduce(const float* in, float* out, int n) {
    extern __shared__ float s[];
    unsigned t = threadIdx.x, i = blockIdx.x * blockDim.x * 2 + t;
    s[t] = (i < n ? in[i] : 0) + (i + blockDim.x < n ? in[i + blockDim.x] : 0);
    __syncthreads();
    for (unsigned k = blockDim.x / 2; k > 0; k >>= 1) {
        if (t < k) s[t] += s[t + k];
        __syncthreads();
    }
    if (t == 0) out[blockIdx.x] = s[0];
}

int main() {
    int n = 5000, blocks = (n + 255) / 256;
    float *h = (float*)malloc((n) * sizeof(float)), *d_in;
    float *d_out, *r = (float*)malloc((blocks) * sizeof(float));
    for (int i = 0; i < n; i++) h[i] = rand() % 100;
    cudaMalloc(&d_in, (n) * sizeof(float));
    cudaMalloc(&d_out, (blocks) * sizeof(float));
    cudaMemcpy(d_in, h, (n) * sizeof(float), cudaMemcpyHostToDevice);
    reduce<<<blocks, 128, 128 * sizeof(float)>>>(d_in, d_out, n);
    cudaMemcpy(r, d_out, (blocks) * sizeof(float), cudaMemcpyDeviceToHost);
    return 0;
}
