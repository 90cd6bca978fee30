// Sand on a ringing plate gathers on the lines at rest.
// @title Chladni plate
// @view colormap=cividis range=0..1
__constant__ int m = 3;             // @range 1..12
__constant__ int n = 7;             // @range 1..12
__constant__ float spread = 0.12f;  // @range 0.02..0.6

__device__ float mode(int across, int up, float x, float y) {
    return cospif(0.5f * across * (x + 1.0f)) *
           cospif(0.5f * up * (y + 1.0f));
}

__device__ float field(float x, float y, float t) {
    // A square plate rings at one pitch in both of these
    // modes, and in any blend of them.
    float blend = 0.3f * t - 0.7f;
    float motion = cosf(blend) * mode(m, n, x, y) +
                   sinf(blend) * mode(n, m, x, y);
    float square = spread * spread;
    return square / (square + motion * motion);
}
