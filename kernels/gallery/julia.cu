// The Julia set of a number that circles the edge of the
// Mandelbrot set.
// @title Julia
// @view colormap=inferno range=0..1
__constant__ float speed = 0.12f;   // @range 0..1
__constant__ float margin = 1.03f;  // @range 0.9..1.3
__constant__ int iterations = 120;  // @range 10..1000

__device__ float field(float x, float y, float t) {
    float angle = 2.35f + speed * t;
    float cx = margin * (0.5f * cosf(angle) -
                         0.25f * cosf(2.0f * angle));
    float cy = margin * (0.5f * sinf(angle) -
                         0.25f * sinf(2.0f * angle));
    float zx = 1.15f * x, zy = 1.15f * y;
    int n = 0;
    while (n < iterations && zx * zx + zy * zy < 64.0f) {
        float next = zx * zx - zy * zy + cx;
        zy = 2.0f * zx * zy + cy;
        zx = next;
        ++n;
    }
    if (n == iterations) return 1.0f;
    float smooth = n + 1.0f - log2f(log2f(zx * zx + zy * zy));
    return powf(fmaxf(smooth, 0.0f) / iterations, 0.6f);
}
