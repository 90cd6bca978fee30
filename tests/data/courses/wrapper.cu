/* A launch wrapper, a rounding helper, an error macro and GL headers. */
#include <GL/glut.h>
#include <cuda_gl_interop.h>
#include <iostream>
#include "helper_cuda.h"
using namespace std;

#define CHECK(call) do { if ((call) != cudaSuccess) { cerr << #call << endl; exit(1); } } while (0)
#ifdef _WIN32
void pause() { if (true) {
#else
void pause() { {
#endif
}}

const char* shader = R"glsl(void main() { "}" __global__ )glsl";
GLuint pbo = 0;
int divUp(int a, int b) { return (a + b - 1) / b; }

extern "C" __global__ void shade(uchar4* d_out, int w, int h, float level) {
    const int c = blockIdx.x * blockDim.x + threadIdx.x, r = blockIdx.y * blockDim.y + threadIdx.y;
    if (c >= w || r >= h) return;
    d_out[c + r * w] = make_uchar4(c, r, std::min(level * 2, 255.0f), 255);
}

void launch(uchar4* out, int w, int h, float level = 25.5f) {
    const dim3 blockSize(8, 4);
    const dim3 gridSize = dim3(divUp(w, blockSize.x), divUp(h, blockSize.y));
    shade << <gridSize, blockSize >> > (out, w, h, level);
}

int main(int argc, char** argv) {
    int columns = argc > 1 ? atoi(argv[1]) : 37, lines = 21;
    if (argc > 2) lines = 99;
    uchar4* mapped;
    CHECK(cudaGraphicsResourceGetMappedPointer((void**)&mapped, nullptr, resource));
    launch(mapped, columns, lines);
}
