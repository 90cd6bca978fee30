// The host passes pointers past the halo, so an index below 0 is right.
#include <cstdio>
#include <cstdlib>
#include <cuda_runtime.h>

#define R 3
#define B 64
__global__ void stencil(const int* in, int* out) {
    __shared__ int s[B + 2 * R];
    int g = blockIdx.x * B + threadIdx.x, l = threadIdx.x + R;
    s[l] = in[g];
    if (threadIdx.x < R) { s[l - R] = in[g - R]; s[l + B] = in[g + B]; }
    __syncthreads();
    int v = 0;
    for (int k = -R; k <= R; k++) v += s[l + k];
    out[g] = v;
}

int main() {
    int n = 1024;
    int *h = (int*)malloc((n + 2 * R) * sizeof(int)), *d_in;
    int *d_out, *r = (int*)malloc((n + 2 * R) * sizeof(int));
    for (int i = 0; i < n + 2 * R; i++) h[i] = rand() % 100;
    cudaMalloc(&d_in, (n + 2 * R) * sizeof(int));
    cudaMalloc(&d_out, (n + 2 * R) * sizeof(int));
    cudaMemcpy(d_in, h, (n + 2 * R) * sizeof(int), cudaMemcpyHostToDevice);
    stencil<<<n / B, B>>>(d_in + R, d_out + R);
    cudaMemcpy(r, d_out, (n + 2 * R) * sizeof(int), cudaMemcpyDeviceToHost);
    return 0;
}
