// The least that any painter must do: each thread stores 16 bytes. They vary, so that memory cannot compress them.
extern "C" __global__ void store_floor(uint4* out, unsigned count) {
    unsigned i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i < count) out[i] = make_uint4(i, i + 1, i + 2, i + 3);
}
