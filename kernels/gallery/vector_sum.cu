// Each thread adds one pair of numbers. The last block has
// spare threads, which must do nothing.
// @title Vector sum
// @launch block=8 grid=(n+7)/8
// @buffer a[n] init=index
// @buffer b[n] init=random(1..9)
// @buffer c[n] output
// @set n=20
// @view mode=memory select=c[13]
__global__ void vector_sum(const int* a, const int* b,
                           int* c, int n) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i < n) c[i] = a[i] + b[i];
}
