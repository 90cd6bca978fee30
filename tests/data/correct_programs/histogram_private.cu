// The kernel is told an image's size, but writes 256 bins.
#include <cstdio>
#include <cstdlib>
#include <cuda_runtime.h>

__global__ void histogram(const unsigned char* image, unsigned* bins, int width, int height) {
    __shared__ unsigned local[256];
    int t = threadIdx.y * blockDim.x + threadIdx.x;
    local[t] = 0;
    __syncthreads();
    int x = blockIdx.x * blockDim.x + threadIdx.x, y = blockIdx.y * blockDim.y + threadIdx.y;
    if (x < width && y < height) atomicAdd(&local[image[y * width + x]], 1);
    __syncthreads();
    if (local[t] > 0) atomicAdd(&bins[t], local[t]);
}

int main() {
    int w = 100, hh = 70;
    unsigned char *h = (unsigned char*)malloc((w * hh) * sizeof(unsigned char)), *d_in;
    unsigned *d_out, *r = (unsigned*)malloc((256) * sizeof(unsigned));
    for (int i = 0; i < w * hh; i++) h[i] = rand() % 100;
    cudaMalloc(&d_in, (w * hh) * sizeof(unsigned char));
    cudaMalloc(&d_out, (256) * sizeof(unsigned));
    cudaMemcpy(d_in, h, (w * hh) * sizeof(unsigned char), cudaMemcpyHostToDevice);
    cudaMemset(d_out, 0, 1024);
    histogram<<<dim3(7, 5), dim3(16, 16)>>>(d_in, d_out, w, hh);
    cudaMemcpy(r, d_out, (256) * sizeof(unsigned), cudaMemcpyDeviceToHost);
    return 0;
}
