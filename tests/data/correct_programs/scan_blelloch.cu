// A work-efficient scan, with two elements a thread.
#include <cstdio>
#include <cstdlib>
#include <cuda_runtime.h>

__global__ void prescan(float* out, float* in, int n) {
    extern __shared__ float s[];
    int t = threadIdx.x, step = 1;
    s[2 * t] = in[2 * t]; s[2 * t + 1] = in[2 * t + 1];
    for (int d = n / 2; d > 0; d /= 2, step *= 2) {
        __syncthreads();
        if (t < d) s[step * (2 * t + 2) - 1] += s[step * (2 * t + 1) - 1];
    }
    if (t == 0) s[n - 1] = 0;
    for (int d = 1; d < n; d *= 2) {
        step /= 2;
        __syncthreads();
        if (t < d) { int a = step * (2 * t + 1) - 1, b = a + step; float v = s[a]; s[a] = s[b]; s[b] += v; }
    }
    __syncthreads();
    out[2 * t] = s[2 * t]; out[2 * t + 1] = s[2 * t + 1];
}

int main() {
    int n = 512;
    float *h = (float*)malloc((n) * sizeof(float)), *d_in;
    float *d_out, *r = (float*)malloc((n) * sizeof(float));
    for (int i = 0; i < n; i++) h[i] = rand() % 100;
    cudaMalloc(&d_in, (n) * sizeof(float));
    cudaMalloc(&d_out, (n) * sizeof(float));
    cudaMemcpy(d_in, h, (n) * sizeof(float), cudaMemcpyHostToDevice);
    prescan<<<1, n / 2, n * sizeof(float)>>>(d_out, d_in, n);
    cudaMemcpy(r, d_out, (n) * sizeof(float), cudaMemcpyDeviceToHost);
    return 0;
}
