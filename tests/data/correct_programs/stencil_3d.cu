// The faces of a cube keep their values.
#include <cstdio>
#include <cstdlib>
#include <cuda_runtime.h>

__global__ void stencil(const float* in, float* out, unsigned N) {
    unsigned i = blockIdx.z * blockDim.z + threadIdx.z, j = blockIdx.y * blockDim.y + threadIdx.y, k = blockIdx.x * blockDim.x + threadIdx.x;
    if (i >= 1 && i < N - 1 && j >= 1 && j < N - 1 && k >= 1 && k < N - 1)
        out[(i * N + j) * N + k] = in[(i * N + j) * N + k - 1] + in[(i * N + j + 1) * N + k] + in[((i - 1) * N + j) * N + k];
}

int main() {
    unsigned N = 24;
    float *h = (float*)malloc((N * N * N) * sizeof(float)), *d_in;
    float *d_out, *r = (float*)malloc((N * N * N) * sizeof(float));
    for (int i = 0; i < N * N * N; i++) h[i] = rand() % 100;
    cudaMalloc(&d_in, (N * N * N) * sizeof(float));
    cudaMalloc(&d_out, (N * N * N) * sizeof(float));
    cudaMemcpy(d_in, h, (N * N * N) * sizeof(float), cudaMemcpyHostToDevice);
    stencil<<<dim3(3, 3, 3), dim3(8, 8, 8)>>>(d_in, d_out, N);
    cudaMemcpy(r, d_out, (N * N * N) * sizeof(float), cudaMemcpyDeviceToHost);
    return 0;
}
