// The output has half the width and the height that the kernel is told.
#include <cstdio>
#include <cstdlib>
#include <cuda_runtime.h>

__global__ void shrink(const unsigned char* in, unsigned char* out, int width, int height) {
    int x = blockIdx.x * blockDim.x + threadIdx.x, y = blockIdx.y * blockDim.y + threadIdx.y;
    if (x >= width / 2 || y >= height / 2) return;
    out[y * (width / 2) + x] = (in[2 * y * width + 2 * x] + in[(2 * y + 1) * width + 2 * x + 1]) / 2;
}

int main() {
    int w = 128, hh = 96;
    unsigned char *h = (unsigned char*)malloc((w * hh) * sizeof(unsigned char)), *d_in;
    unsigned char *d_out, *r = (unsigned char*)malloc((w * hh / 4) * sizeof(unsigned char));
    for (int i = 0; i < w * hh; i++) h[i] = rand() % 100;
    cudaMalloc(&d_in, (w * hh) * sizeof(unsigned char));
    cudaMalloc(&d_out, (w * hh / 4) * sizeof(unsigned char));
    cudaMemcpy(d_in, h, (w * hh) * sizeof(unsigned char), cudaMemcpyHostToDevice);
    shrink<<<dim3(4, 3), dim3(16, 16)>>>(d_in, d_out, w, hh);
    cudaMemcpy(r, d_out, (w * hh / 4) * sizeof(unsigned char), cudaMemcpyDeviceToHost);
    return 0;
}
