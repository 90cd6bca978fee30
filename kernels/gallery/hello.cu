// Two blocks of four threads run the same kernel, and each
// thread says who it is.
// @title Hello
// @launch grid=2 block=4
__global__ void hello() {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    printf("Hello from block %d, thread %d: I am number %d\n",
           blockIdx.x, threadIdx.x, i);
}
