// Rows are two ghost cells longer than the size.
#include <cstdio>
#include <cstdlib>
#include <cuda_runtime.h>

__global__ void ghost_rows(int* g, int dim) {
    int i = blockIdx.x * blockDim.x + threadIdx.x + 1;
    if (i <= dim) { g[(dim + 2) * (dim + 1) + i] = g[dim + 2 + i]; g[i] = g[(dim + 2) * dim + i]; }
}
__global__ void life(const int* g, int* next, int dim) {
    int y = blockIdx.y * blockDim.y + threadIdx.y + 1, x = blockIdx.x * blockDim.x + threadIdx.x + 1, i = y * (dim + 2) + x;
    if (x > dim || y > dim) return;
    int n = g[i - 1] + g[i + 1] + g[i - dim - 2] + g[i + dim + 2];
    next[i] = n == 3 || (n == 2 && g[i]);
}

int main() {
    int dim = 64;
    int *h = (int*)malloc(((dim + 2) * (dim + 2)) * sizeof(int)), *d_in;
    int *d_out, *r = (int*)malloc(((dim + 2) * (dim + 2)) * sizeof(int));
    for (int i = 0; i < (dim + 2) * (dim + 2); i++) h[i] = rand() % 100;
    cudaMalloc(&d_in, ((dim + 2) * (dim + 2)) * sizeof(int));
    cudaMalloc(&d_out, ((dim + 2) * (dim + 2)) * sizeof(int));
    cudaMemcpy(d_in, h, ((dim + 2) * (dim + 2)) * sizeof(int), cudaMemcpyHostToDevice);
    ghost_rows<<<1, 64>>>(d_in, dim);
    life<<<dim3(4, 4), dim3(16, 16)>>>(d_in, d_out, dim);
    cudaMemcpy(r, d_out, ((dim + 2) * (dim + 2)) * sizeof(int), cudaMemcpyDeviceToHost);
    return 0;
}
