// Eight threads add twenty pairs: each steps through the
// arrays by the width of the whole grid.
// @title Grid-stride loop
// @launch grid=2 block=4
// @buffer a[n] init=index
// @buffer b[n] init=random(1..9)
// @buffer c[n] output
// @set n=20
// @view mode=memory select=block(0).thread(1)
__global__ void grid_stride(const int* a, const int* b,
                            int* c, int n) {
    int first = blockIdx.x * blockDim.x + threadIdx.x;
    int stride = gridDim.x * blockDim.x;
    for (int i = first; i < n; i += stride)
        c[i] = a[i] + b[i];
}
