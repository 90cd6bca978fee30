// Edges, from how much a pixel differs from its neighbours.
// Each block first loads a tile into shared memory.
// @title Laplacian edges
// @launch block=16x16 format=float
// @view colormap=inferno range=0..1
__constant__ float gain = 4.0f;  // @range 0.5..30

__global__ void laplacian(float* out, const uchar4* input,
                          int width, int height) {
    // The tile is the block with a border one pixel wide. No
    // block shape needs more cells than 1024 x 1 does.
    __shared__ float tile[(1024 + 2) * 3];
    int across = blockDim.x + 2;
    int cells = across * (blockDim.y + 2);
    int left = blockIdx.x * blockDim.x;
    int top = blockIdx.y * blockDim.y;

    int first = threadIdx.y * blockDim.x + threadIdx.x;
    unsigned threads = blockDim.x * blockDim.y;
    for (int i = first; i < cells; i += threads) {
        int col = min(max(left - 1 + i % across, 0), width - 1);
        int row = min(max(top - 1 + i / across, 0), height - 1);
        uchar4 pixel = input[row * width + col];
        tile[i] = (0.299f * pixel.x + 0.587f * pixel.y +
                   0.114f * pixel.z) / 255.0f;
    }
    __syncthreads();

    int x = left + threadIdx.x, y = top + threadIdx.y;
    if (x >= width || y >= height) return;
    int i = (threadIdx.y + 1) * across + threadIdx.x + 1;
    float around = tile[i - 1] + tile[i + 1] +
                   tile[i - across] + tile[i + across];
    out[y * width + x] = gain * fabsf(around - 4.0f * tile[i]);
}
