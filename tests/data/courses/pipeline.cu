// Two launches in one dimension, a table in constant memory, dynamic shared memory and CUDA's own headers.
#include <cuComplex.h>
#include <cuda_fp16.h>
#include <stdio.h>

enum { WIDTH = 37, HEIGHT = 21 };
#define PIXELS (WIDTH * HEIGHT)
#define THREADS 64
typedef unsigned char byte;
__constant__ float weights[3];

__global__ void unused(float* data) { data[0] = tex2D(missing, 0, 0); }

__global__ void locate(float2* places, int n) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i < n) places[i] = cuCmulf(make_cuComplex(i % WIDTH, i / WIDTH), make_cuComplex(1, 0));
}

__global__ void colour(float2* from, byte* rgb, int n) {
    extern __shared__ __half staged[];
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i >= n) return;
    staged[threadIdx.x] = __float2half(weights[1] * weights[2]);
    rgb[3 * i] = from[i].x;
    rgb[3 * i + 1] = from[i].y;
    rgb[3 * i + 2] = __half2float(staged[threadIdx.x]);
}

int main(void) {
    float table[] = {0, 3, 17};
    float2* d_places;
    byte* d_rgb;
    size_t bytes = HEIGHT * WIDTH * 3 * sizeof(byte);
    cudaMalloc((void**)&d_places, PIXELS * sizeof(float2));
    cudaMalloc((void**)&d_rgb, bytes);
    cudaMemcpyToSymbol(weights, table, sizeof table);
    locate<<<(PIXELS + THREADS - 1) / THREADS, THREADS>>>(d_places, PIXELS);
    colour<<<(PIXELS + THREADS - 1) / THREADS, THREADS, THREADS * 2>>>(d_places, d_rgb, PIXELS);
}
