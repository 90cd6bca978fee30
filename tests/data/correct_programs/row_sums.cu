// One sum for each row.
#include <cstdio>
#include <cstdlib>
#include <cuda_runtime.h>

__global__ void row_sums(const float* m, float* out, int width, int height) {
    int row = blockIdx.x * blockDim.x + threadIdx.x;
    if (row >= height) return;
    float v = 0;
    for (int c = 0; c < width; c++) v += m[row * width + c];
    out[row] = v;
}

int main() {
    int w = 100, hh = 70;
    float *h = (float*)malloc((w * hh) * sizeof(float)), *d_in;
    float *d_out, *r = (float*)malloc((hh) * sizeof(float));
    for (int i = 0; i < w * hh; i++) h[i] = rand() % 100;
    cudaMalloc(&d_in, (w * hh) * sizeof(float));
    cudaMalloc(&d_out, (hh) * sizeof(float));
    cudaMemcpy(d_in, h, (w * hh) * sizeof(float), cudaMemcpyHostToDevice);
    row_sums<<<1, 128>>>(d_in, d_out, w, hh);
    cudaMemcpy(r, d_out, (hh) * sizeof(float), cudaMemcpyDeviceToHost);
    return 0;
}
