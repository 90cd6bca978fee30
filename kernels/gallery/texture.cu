// A texture can be read between its texels, and blends the two
// nearest. Here five numbers are stretched to seventeen.
// @title Texture
// @launch block=8 grid=3
// @texture table filter=linear edge=clamp
// @buffer table[5] init={0, 8, 4, 20, 12}
// @buffer smooth[17] output
// @view mode=memory select=smooth[10]
__global__ void stretch(cudaTextureObject_t table,
                        float* smooth) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i >= 17) return;

    // The centre of texel 0 is at 0.5.
    float place = 0.5f + i / 4.0f;
    smooth[i] = tex1D<float>(table, place);
}
