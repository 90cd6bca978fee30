// One block a pixel, declared and launched through macros, with the vector arithmetic of a missing samples header.
#include <helper_math.h>
#include "../common/bitmap.h"

#define W 37
#define H 21
#define KERNEL(name) __global__ void name##_kernel
#define LAUNCH(name, ...) name##_kernel<<<grid, 1>>>(__VA_ARGS__)

typedef struct { unsigned char b, g, r, a; } Texel;
KERNEL(fill)(Texel* texels);

int main() {
    Bitmap bitmap(W, H);
    dim3 grid(W, H);
    LAUNCH(fill, bitmap.device_pointer());
}

KERNEL(fill)(Texel* texels) {
    float3 colour = 2.0f * make_float3(blockIdx.x, blockIdx.y, 51) / 2 + make_float3(M_PI / 10);
    texels[blockIdx.x + blockIdx.y * W] = {(uchar)colour.z, (uchar)colour.y, (uchar)colour.x, 255};
}
