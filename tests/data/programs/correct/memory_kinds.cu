// One small sum through each kind of memory and copy.
#include <cstdio>
#include <numeric>
#include <vector>

__global__ void number_volume(cudaPitchedPtr volume) {
    char* row = (char*)volume.ptr + (blockIdx.y * volume.ysize + blockIdx.x) * volume.pitch;
    ((int*)row)[threadIdx.x] = 100 * blockIdx.y + 10 * blockIdx.x + threadIdx.x;
}

__global__ void triple(int* numbers) { numbers[threadIdx.x] *= 3; }

struct Link {
    int value;
    Link* next;
};

__global__ void sum_a_list(int* sums) {
    Link* first = nullptr;
    for (int i = 0; i <= threadIdx.x; ++i) first = new Link{i, first};
    int sum = 0;
    while (Link* link = first) {
        sum += link->value;
        first = link->next;
        delete link;
    }
    sums[threadIdx.x] = sum;
}

__global__ void blend(cudaTextureObject_t volume, float* out) {
    out[threadIdx.x] = tex3D<float>(volume, 0.37f * threadIdx.x, 0.21f * threadIdx.x, 0.3f * threadIdx.x);
}

__global__ void stamp(cudaSurfaceObject_t volume) {
    surf3Dwrite(-8.0f, volume, threadIdx.x * sizeof(float), threadIdx.x, 1);
}

void print(const char* name, const int* numbers, int count) {
    printf("%s:", name);
    for (int i = 0; i < count; ++i) printf(" %d", numbers[i]);
    printf("\n");
}

int main() {
    cudaPitchedPtr volume;
    cudaMalloc3D(&volume, make_cudaExtent(5 * sizeof(int), 4, 3));
    number_volume<<<dim3(4, 3), 5>>>(volume);
    int corner[8];
    cudaMemcpy3DParms copy = {};
    copy.srcPtr = volume;
    copy.srcPos = make_cudaPos(3 * sizeof(int), 2, 1);
    copy.dstPtr = make_cudaPitchedPtr(corner, 2 * sizeof(int), 2, 2);
    copy.extent = make_cudaExtent(2 * sizeof(int), 2, 2);
    copy.kind = cudaMemcpyDefault;
    cudaMemcpy3D(&copy);
    print("3D", corner, 8);

    int *mapped, *on_card;
    cudaHostAlloc(&mapped, 8 * sizeof(int), cudaHostAllocMapped);
    std::iota(mapped, mapped + 8, 1);
    cudaHostGetDevicePointer(&on_card, mapped, 0);
    cudaStream_t stream;
    cudaStreamCreate(&stream);
    cudaEvent_t done;
    cudaEventCreate(&done);
    triple<<<1, 8, 0, stream>>>(on_card);
    cudaEventRecord(done, stream);
    cudaEventSynchronize(done);
    print("mapped", mapped, 8);

    int* managed;
    cudaMallocManaged(&managed, 8 * sizeof(int));
    sum_a_list<<<1, 8>>>(managed);
    cudaMemset2D(managed, 4 * sizeof(int), 1, 2, 2);
    cudaDeviceSynchronize();
    print("managed", managed, 8);

    std::vector<float> texels(27);
    std::iota(texels.begin(), texels.end(), 0.5f);
    cudaResourceDesc where = {};
    where.resType = cudaResourceTypeArray;
    const cudaChannelFormatDesc format = cudaCreateChannelDesc<float>();
    cudaMalloc3DArray(&where.res.array.array, &format, make_cudaExtent(3, 3, 3), cudaArraySurfaceLoadStore);
    copy = {};
    copy.srcPtr = make_cudaPitchedPtr(texels.data(), 3 * sizeof(float), 3, 3);
    copy.dstArray = where.res.array.array;
    copy.extent = make_cudaExtent(3, 3, 3);
    copy.kind = cudaMemcpyHostToDevice;
    cudaMemcpy3D(&copy);
    cudaSurfaceObject_t surface;
    cudaCreateSurfaceObject(&surface, &where);
    stamp<<<1, 3>>>(surface);
    cudaTextureDesc how = {};
    how.filterMode = cudaFilterModeLinear;
    cudaTextureObject_t texture;
    cudaCreateTextureObject(&texture, &where, &how, nullptr);
    float blended[8], *out;
    cudaMalloc(&out, sizeof blended);
    blend<<<1, 8>>>(texture, out);
    cudaMemcpy(blended, out, sizeof blended, cudaMemcpyDeviceToHost);
    for (float value : blended) printf("%.7g ", value);
    printf("\n%s\n", cudaGetErrorName(cudaGetLastError()));
}
