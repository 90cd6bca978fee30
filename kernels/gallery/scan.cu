// Running totals in four rounds: each thread adds the sum from
// 1, then 2, 4 and 8 places to its left.
// @title Scan
// @launch block=16 grid=1
// @buffer a[N] init={3, 1, 4, 1, 0, 2, 2, 5, 1, 3, 0, 4, 2, 1, 3, 2}
// @buffer totals[N] output
// @view mode=memory select=totals[10]
const int N = 16;

__global__ void scan(const int* a, int* totals) {
    __shared__ int sums[N];
    int x = threadIdx.x;
    sums[x] = a[x];
    __syncthreads();

    for (int reach = 1; reach < N; reach *= 2) {
        int left = x >= reach ? sums[x - reach] : 0;
        __syncthreads();  // All read before any writes.
        sums[x] += left;
        __syncthreads();
    }
    totals[x] = sums[x];
}
