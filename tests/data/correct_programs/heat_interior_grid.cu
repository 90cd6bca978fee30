// The grid covers the interior, and the boundary is fixed.
#include <cstdio>
#include <cstdlib>
#include <cuda_runtime.h>

__global__ void step(const float* u, float* v, int nx, int ny) {
    int i = blockIdx.x * blockDim.x + threadIdx.x + 1, j = blockIdx.y * blockDim.y + threadIdx.y + 1;
    v[j * nx + i] = 0.25f * (u[j * nx + i - 1] + u[j * nx + i + 1] + u[(j - 1) * nx + i] + u[(j + 1) * nx + i]);
}

int main() {
    int nx = 66, ny = 34;
    float *h = (float*)malloc((nx * ny) * sizeof(float)), *d_in;
    float *d_out, *r = (float*)malloc((nx * ny) * sizeof(float));
    for (int i = 0; i < nx * ny; i++) h[i] = rand() % 100;
    cudaMalloc(&d_in, (nx * ny) * sizeof(float));
    cudaMalloc(&d_out, (nx * ny) * sizeof(float));
    cudaMemcpy(d_in, h, (nx * ny) * sizeof(float), cudaMemcpyHostToDevice);
    for (int k = 0; k < 100; k++) {
        step<<<dim3((nx - 2) / 16, (ny - 2) / 16), dim3(16, 16)>>>(d_in, d_out, nx, ny);
        float* t = d_in; d_in = d_out; d_out = t;
    }
    cudaMemcpy(r, d_out, (nx * ny) * sizeof(float), cudaMemcpyDeviceToHost);
    return 0;
}
