// The output is two smaller each way than the input.
#include <cstdio>
#include <cstdlib>
#include <cuda_runtime.h>

__global__ void convolve(const float* in, float* out, int width, int height) {
    int x = blockIdx.x * blockDim.x + threadIdx.x, y = blockIdx.y * blockDim.y + threadIdx.y;
    if (x >= width - 2 || y >= height - 2) return;
    float v = 0;
    for (int j = 0; j < 3; j++) for (int i = 0; i < 3; i++) v += in[(y + j) * width + x + i];
    out[y * (width - 2) + x] = v / 9;
}

int main() {
    int w = 64, hh = 48;
    float *h = (float*)malloc((w * hh) * sizeof(float)), *d_in;
    float *d_out, *r = (float*)malloc(((w - 2) * (hh - 2)) * sizeof(float));
    for (int i = 0; i < w * hh; i++) h[i] = rand() % 100;
    cudaMalloc(&d_in, (w * hh) * sizeof(float));
    cudaMalloc(&d_out, ((w - 2) * (hh - 2)) * sizeof(float));
    cudaMemcpy(d_in, h, (w * hh) * sizeof(float), cudaMemcpyHostToDevice);
    convolve<<<dim3(4, 3), dim3(16, 16)>>>(d_in, d_out, w, hh);
    cudaMemcpy(r, d_out, ((w - 2) * (hh - 2)) * sizeof(float), cudaMemcpyDeviceToHost);
    return 0;
}
