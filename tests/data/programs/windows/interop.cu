// Paints a GL pixel buffer and a GL texture from kernels, and prints a pixel of each as GL then has it.
#include <GL/glew.h>
#include <GL/freeglut.h>
#include <cuda_gl_interop.h>

#include <cstdio>

const int side = 16;

__global__ void paint_buffer(uchar4* pixels) {
    pixels[threadIdx.y * side + threadIdx.x] = make_uchar4(threadIdx.x, threadIdx.y, 1, 255);
}

__global__ void paint_image(cudaSurfaceObject_t image) {
    surf2Dwrite(make_uchar4(threadIdx.y, threadIdx.x, 2, 255), image, 4 * threadIdx.x, threadIdx.y);
}

void print_pixel(const char* name) {
    uchar4 pixels[side][side];
    glGetTexImage(GL_TEXTURE_2D, 0, GL_RGBA, GL_UNSIGNED_BYTE, pixels);
    printf("%s: %d %d %d\n", name, pixels[9][5].x, pixels[9][5].y, pixels[9][5].z);
}

int main(int argc, char** argv) {
    glutInit(&argc, argv);
    glutCreateWindow("interop");
    glewInit();
    GLuint buffer, texture;
    glGenTextures(1, &texture);
    glBindTexture(GL_TEXTURE_2D, texture);
    glGenBuffers(1, &buffer);
    glBindBuffer(GL_PIXEL_UNPACK_BUFFER, buffer);
    glBufferData(GL_PIXEL_UNPACK_BUFFER, side * side * 4, nullptr, GL_DYNAMIC_DRAW);

    cudaGraphicsResource_t resource;
    cudaGraphicsGLRegisterBuffer(&resource, buffer, cudaGraphicsMapFlagsWriteDiscard);
    cudaGraphicsMapResources(1, &resource);
    uchar4* pixels;
    size_t bytes;
    cudaGraphicsResourceGetMappedPointer((void**)&pixels, &bytes, resource);
    paint_buffer<<<1, dim3(side, side)>>>(pixels);
    cudaGraphicsUnmapResources(1, &resource);
    cudaGraphicsUnregisterResource(resource);
    glTexImage2D(GL_TEXTURE_2D, 0, GL_RGBA8, side, side, 0, GL_RGBA, GL_UNSIGNED_BYTE, nullptr);
    glBindBuffer(GL_PIXEL_UNPACK_BUFFER, 0);
    print_pixel("buffer");

    cudaGraphicsGLRegisterImage(&resource, texture, GL_TEXTURE_2D, cudaGraphicsRegisterFlagsSurfaceLoadStore);
    cudaGraphicsMapResources(1, &resource);
    cudaResourceDesc where = {};
    where.resType = cudaResourceTypeArray;
    cudaGraphicsSubResourceGetMappedArray(&where.res.array.array, resource, 0, 0);
    cudaSurfaceObject_t image;
    cudaCreateSurfaceObject(&image, &where);
    paint_image<<<1, dim3(side, side)>>>(image);
    cudaDestroySurfaceObject(image);
    cudaGraphicsUnmapResources(1, &resource);
    print_pixel("image");
}
