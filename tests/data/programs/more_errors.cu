// What the runtime answers to mistakes with streams, events, pitches, arrays and textures.
#include <cassert>
#include <cstdio>
#include <cstdlib>
__device__ int table[4];
__global__ void __launch_bounds__(64) small(int* out) { out[threadIdx.x] = 1; }
__global__ void roomy(int* out) {
    extern __shared__ int cells[];
    cells[15000] = 7;
    *out = cells[15000];
}
__global__ void insist(int n) { assert(n > 0); }
#define SAY(what, call) printf("%s: %s\n", what, cudaGetErrorName(call)), cudaGetLastError()
int main() {
    static int host[4096];
    int *device, *pinned, *managed, *other = host;
    cudaMalloc(&device, 1024), cudaMallocHost(&pinned, 1024), cudaMallocManaged(&managed, 1024);
    SAY("no bytes", cudaMalloc(&other, 0));
    printf("gives null: %d\n", other == nullptr);
    SAY("no managed bytes", cudaMallocManaged(&other, 0));
    SAY("nowhere to put the pointer", cudaMalloc(static_cast<void**>(nullptr), 4));
    small<<<1, 128>>>(device);
    SAY("past the launch bounds", cudaGetLastError());
    SAY("more shared memory", cudaFuncSetAttribute(roomy, cudaFuncAttributeMaxDynamicSharedMemorySize, 65536));
    roomy<<<1, 1, 65536>>>(device);
    SAY("and using it", cudaGetLastError());
    SAY("host to host, called HostToDevice", cudaMemcpy(host, host + 8, 16, cudaMemcpyHostToDevice));
    SAY("host to host, called DeviceToHost", cudaMemcpy(host, host + 8, 16, cudaMemcpyDeviceToHost));
    SAY("device to device, called HostToDevice", cudaMemcpy(device, device + 8, 16, cudaMemcpyHostToDevice));
    SAY("device to device, called DeviceToHost", cudaMemcpy(device, device + 8, 16, cudaMemcpyDeviceToHost));
    SAY("copy in, called DeviceToDevice", cudaMemcpy(device, host, 16, cudaMemcpyDeviceToDevice));
    SAY("copy in, called HostToHost", cudaMemcpy(device, host, 16, cudaMemcpyHostToHost));
    SAY("pinned copy in, called DeviceToHost", cudaMemcpy(device, pinned, 16, cudaMemcpyDeviceToHost));
    SAY("pinned copy back, called HostToDevice", cudaMemcpy(pinned, device, 16, cudaMemcpyHostToDevice));
    SAY("managed to host, called HostToDevice", cudaMemcpy(host, managed, 16, cudaMemcpyHostToDevice));
    SAY("host to managed, called DeviceToHost", cudaMemcpy(managed, host, 16, cudaMemcpyDeviceToHost));
    SAY("direction 7", cudaMemcpy(device, host, 16, static_cast<cudaMemcpyKind>(7)));
    SAY("past the end of pinned memory", cudaMemcpy(device, pinned + 128, 1024, cudaMemcpyHostToDevice));
    SAY("memset of pinned memory", cudaMemset(pinned, 0, 16));
    SAY("past the end of a symbol", cudaMemcpyToSymbol(table, host, 32));
    SAY("to a symbol, called DeviceToHost", cudaMemcpyToSymbol(table, host, 16, 0, cudaMemcpyDeviceToHost));
    SAY("plain copy to a symbol", cudaMemcpy(table, host, 16, cudaMemcpyHostToDevice));
    SAY("rows wider than the pitch", cudaMemcpy2D(device, 16, host, 64, 32, 2, cudaMemcpyHostToDevice));
    SAY("too many rows", cudaMemcpy2D(device, 512, host, 64, 32, 3, cudaMemcpyHostToDevice));
    SAY("memset wider than the pitch", cudaMemset2D(device, 16, 0, 32, 2));
    SAY("cudaFree of pinned memory", cudaFree(pinned));
    SAY("cudaFreeHost of device memory", cudaFreeHost(device));
    SAY("cudaFreeHost of host memory", cudaFreeHost(host));
    SAY("device pointer of host memory", cudaHostGetDevicePointer(&other, host, 0));
    SAY("unregister what is not", cudaHostUnregister(host));
    SAY("register", cudaHostRegister(host, sizeof host, cudaHostRegisterMapped));
    SAY("register again", cudaHostRegister(host, sizeof host, cudaHostRegisterMapped));
    SAY("unregister", cudaHostUnregister(host));
    cudaPointerAttributes facts;
    for (int* pointer : {host, pinned, device + 1, managed})
        cudaPointerGetAttributes(&facts, pointer), printf("kind of memory: %d\n", facts.type);

    cudaEvent_t start, stop, untimed;
    cudaEventCreate(&start), cudaEventCreate(&stop), cudaEventCreateWithFlags(&untimed, cudaEventDisableTiming);
    float ms;
    SAY("time of events never recorded", cudaEventElapsedTime(&ms, start, stop));
    SAY("query of one", cudaEventQuery(start));
    cudaEventRecord(start), cudaEventRecord(untimed), cudaDeviceSynchronize();
    SAY("time of an untimed event", cudaEventElapsedTime(&ms, start, untimed));
    SAY("record of a null event", cudaEventRecord(nullptr));
    cudaDeviceProp properties;
    SAY("properties of device 9", cudaGetDeviceProperties(&properties, 9));

    cudaChannelFormatDesc three = cudaCreateChannelDesc(8, 8, 8, 0, cudaChannelFormatKindUnsigned);
    cudaChannelFormatDesc bytes = cudaCreateChannelDesc<unsigned char>(), ints = cudaCreateChannelDesc<int>();
    cudaArray_t array, whole;
    SAY("array of three channels", cudaMallocArray(&array, &three, 4, 4));
    SAY("array of no width", cudaMallocArray(&array, &bytes, 0, 4));
    cudaMallocArray(&array, &bytes, 4, 4), cudaMallocArray(&whole, &ints, 4, 4);
    SAY("past the end of an array", cudaMemcpy2DToArray(array, 0, 0, host, 8, 8, 4, cudaMemcpyHostToDevice));
    SAY("plain copy to an array", cudaMemcpy(array, host, 16, cudaMemcpyHostToDevice));
    cudaResourceDesc resource = {};
    resource.res.array.array = array;
    cudaTextureDesc how = {};
    cudaTextureObject_t texture;
    how.filterMode = cudaFilterModeLinear;
    SAY("filtering of whole numbers", cudaCreateTextureObject(&texture, &resource, &how, nullptr));
    resource.res.array.array = whole;
    how = {}, how.readMode = cudaReadModeNormalizedFloat;
    SAY("normalising of ints", cudaCreateTextureObject(&texture, &resource, &how, nullptr));
    cudaSurfaceObject_t surface;
    SAY("surface on a plain array", cudaCreateSurfaceObject(&surface, &resource));
    resource = {}, how = {}, resource.resType = cudaResourceTypePitch2D;
    resource.res.pitch2D = {device, bytes, 10, 4, 10};
    SAY("texture with a pitch of 10", cudaCreateTextureObject(&texture, &resource, &how, nullptr));
    resource.res.pitch2D = {device + 1, bytes, 10, 4, 32};
    SAY("texture that starts 4 bytes in", cudaCreateTextureObject(&texture, &resource, &how, nullptr));

    insist<<<1, 1>>>(0);
    SAY("sync after an assertion", cudaDeviceSynchronize());
    SAY("it sticks", cudaGetLastError());
    SAY("to a copy", cudaMemcpy(host, device, 4, cudaMemcpyDeviceToHost));
    SAY("and an allocation", cudaMalloc(&other, 4));
    SAY("and a free", cudaFree(device));
    int count;
    SAY("but not to the count", cudaGetDeviceCount(&count));
}
