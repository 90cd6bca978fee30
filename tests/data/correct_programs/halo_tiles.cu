// Blocks overlap, and only their inner threads store.
#include <cstdio>
#include <cstdlib>
#include <cuda_runtime.h>

#define OUT 14
__global__ void blur(const unsigned char* in, unsigned char* out, int width, int height) {
    __shared__ int s[16][16];
    int tx = threadIdx.x, ty = threadIdx.y, x = blockIdx.x * OUT + tx - 1, y = blockIdx.y * OUT + ty - 1;
    s[ty][tx] = x >= 0 && y >= 0 && x < width && y < height ? in[y * width + x] : 0;
    __syncthreads();
    if (tx < 1 || ty < 1 || tx > OUT || ty > OUT || x >= width || y >= height) return;
    out[y * width + x] = (s[ty][tx - 1] + s[ty][tx + 1] + s[ty - 1][tx] + s[ty + 1][tx]) / 4;
}

int main() {
    int w = 100, hh = 70;
    unsigned char *h = (unsigned char*)malloc((w * hh) * sizeof(unsigned char)), *d_in;
    unsigned char *d_out, *r = (unsigned char*)malloc((w * hh) * sizeof(unsigned char));
    for (int i = 0; i < w * hh; i++) h[i] = rand() % 100;
    cudaMalloc(&d_in, (w * hh) * sizeof(unsigned char));
    cudaMalloc(&d_out, (w * hh) * sizeof(unsigned char));
    cudaMemcpy(d_in, h, (w * hh) * sizeof(unsigned char), cudaMemcpyHostToDevice);
    blur<<<dim3((w + OUT - 1) / OUT, (hh + OUT - 1) / OUT), dim3(16, 16)>>>(d_in, d_out, w, hh);
    cudaMemcpy(r, d_out, (w * hh) * sizeof(unsigned char), cudaMemcpyDeviceToHost);
    return 0;
}
