// A dive into the Mandelbrot set. Neighbours loop for
// different times, so warps diverge.
// @title Mandelbrot
// @view colormap=magma range=0..1
__constant__ float2 centre = {-0.101096f, 0.956287f};  // @range -2..2
__constant__ float depth = 7.0f;    // @range 0..10
__constant__ int iterations = 150;  // @range 10..1000

__device__ float field(float x, float y, float t) {
    float dive = 0.5f - 0.5f * cosf(0.2f * t);
    float zoom = 1.2f * expf(-depth * dive);
    float cx = centre.x + zoom * (x - 0.35f * zoom);
    float cy = centre.y + zoom * (y - 0.66f * zoom);
    float zx = 0.0f, zy = 0.0f;
    int n = 0;
    while (n < iterations && zx * zx + zy * zy < 64.0f) {
        float next = zx * zx - zy * zy + cx;
        zy = 2.0f * zx * zy + cy;
        zx = next;
        ++n;
    }
    if (n == iterations) return 0.0f;
    // How far past the edge z jumped removes the bands.
    float smooth = n + 3.0f - log2f(log2f(zx * zx + zy * zy));
    float shade = 0.9f * sqrtf(fmaxf(smooth, 0.0f));
    return 0.55f - 0.45f * cosf(shade - 0.8f - 0.3f * t);
}
