// A transpose through a padded tile.
#include <cstdio>
#include <cstdlib>
#include <cuda_runtime.h>

#define TILE 32
#define ROWS 8
__global__ void transpose(float* out, const float* in, int width, int height) {
    __shared__ float tile[TILE][TILE + 1];
    int x = blockIdx.x * TILE + threadIdx.x, y = blockIdx.y * TILE + threadIdx.y;
    for (int j = 0; j < TILE; j += ROWS) if (x < width && y + j < height) tile[threadIdx.y + j][threadIdx.x] = in[(y + j) * width + x];
    __syncthreads();
    x = blockIdx.y * TILE + threadIdx.x; y = blockIdx.x * TILE + threadIdx.y;
    for (int j = 0; j < TILE; j += ROWS) if (x < height && y + j < width) out[(y + j) * height + x] = tile[threadIdx.x][threadIdx.y + j];
}

int main() {
    int w = 100, hh = 70;
    float *h = (float*)malloc((w * hh) * sizeof(float)), *d_in;
    float *d_out, *r = (float*)malloc((w * hh) * sizeof(float));
    for (int i = 0; i < w * hh; i++) h[i] = rand() % 100;
    cudaMalloc(&d_in, (w * hh) * sizeof(float));
    cudaMalloc(&d_out, (w * hh) * sizeof(float));
    cudaMemcpy(d_in, h, (w * hh) * sizeof(float), cudaMemcpyHostToDevice);
    transpose<<<dim3((w + 31) / 32, (hh + 31) / 32), dim3(TILE, ROWS)>>>(d_out, d_in, w, hh);
    cudaMemcpy(r, d_out, (w * hh) * sizeof(float), cudaMemcpyDeviceToHost);
    return 0;
}
