// The one simulated device, and its properties.

#include <fmt/format.h>

#include <algorithm>
#include <cstring>

#include <map>
#include <span>
#include "runtime/card.hpp"
#include "runtime/runtime.hpp"

using namespace wf;
using namespace wf::runtime;

namespace {

void require_device(int device) {
    if (device != 0)
        refuse(cudaErrorInvalidDevice, fmt::format("there is no device {}. The simulator is device 0.", device),
               "Ask cudaGetDeviceCount how many there are.");
}

/// A call that works even after a kernel has failed.
cudaError_t answer_always(const char* name, const std::function<void(Call&)>& work) {
    return answer(name, work, AfterFault::works);
}

cudaDeviceProp card_properties() {
    cudaDeviceProp is{.name = "Warpfield simulator"};
    const auto set = [](auto& array, std::initializer_list<int> values) { std::ranges::copy(values, array); };
    is.major = card::architecture / 10;
    is.minor = card::architecture % 10;
    is.multiProcessorCount = card::multiprocessors;
    is.warpSize = warp_size;
    is.maxThreadsPerBlock = card::block_threads;
    set(is.maxThreadsDim, {1024, 1024, 64});
    set(is.maxGridSize, {INT32_MAX, 65535, 65535});
    is.maxThreadsPerMultiProcessor = card::threads_at_once;
    is.maxBlocksPerMultiProcessor = card::blocks_at_once;
    is.regsPerBlock = is.regsPerMultiprocessor = 65536;

    is.totalGlobalMem = Allocations::capacity;
    is.totalConstMem = 65536;
    is.sharedMemPerBlock = usual_shared_limit;
    is.sharedMemPerBlockOptin = is.sharedMemPerMultiprocessor = card::most_shared_bytes;
    is.memPitch = INT32_MAX;
    is.l2CacheSize = 1 << 20;
    is.memoryBusWidth = 128;

    is.textureAlignment = is.surfaceAlignment = card::texture_alignment;
    is.texturePitchAlignment = card::texture_pitch_alignment;
    is.maxTexture1D = 131072;
    is.maxTextureCubemap = is.maxSurface1D = 32768;
    for (auto* sides : {&is.maxTexture2D, &is.maxSurface2D}) set(*sides, {131072, 65536});
    for (auto* sides : {&is.maxTexture3D, &is.maxSurface3D}) set(*sides, {16384, 16384, 16384});
    for (auto* sides : {&is.maxTexture1DLayered, &is.maxSurface1DLayered}) set(*sides, {32768, 2048});
    for (auto* sides : {&is.maxTexture2DLayered, &is.maxSurface2DLayered}) set(*sides, {32768, 32768, 2048});
    set(is.maxTexture2DLinear, {131072, 65000, 2097120});
    set(is.maxTexture2DGather, {32768, 32768});

    for (int* ability : {&is.canMapHostMemory, &is.concurrentKernels, &is.unifiedAddressing, &is.managedMemory,
                         &is.concurrentManagedAccess, &is.streamPrioritiesSupported, &is.globalL1CacheSupported,
                         &is.localL1CacheSupported, &is.computePreemptionSupported, &is.hostRegisterSupported,
                         &is.canUseHostPointerForRegisteredMem, &is.asyncEngineCount})
        *ability = 1;
#if CUDART_VERSION < 13000
    is.clockRate = is.memoryClockRate = card::kilohertz;
    is.deviceOverlap = 1;
#endif
    return is;
}

/// Whatever is not listed is an ability that this card lacks, or a count of something that it has none of.
int listed_property(const cudaDeviceProp& is, cudaDeviceAttr attribute) {
    const auto one = [](const int& value) { return std::span(&value, 1); };
    // The attributes for an array's elements have consecutive numbers.
    const std::map<cudaDeviceAttr, std::span<const int>> properties{
        {cudaDevAttrMaxTexture1DWidth, one(is.maxTexture1D)},
        {cudaDevAttrMaxTexture2DWidth, is.maxTexture2D},
        {cudaDevAttrMaxTexture3DWidth, is.maxTexture3D},
        {cudaDevAttrMaxTexture1DLayeredWidth, is.maxTexture1DLayered},
        {cudaDevAttrMaxTexture2DLayeredWidth, is.maxTexture2DLayered},
        {cudaDevAttrMaxTexture2DGatherWidth, is.maxTexture2DGather},
        {cudaDevAttrMaxTexture2DLinearWidth, is.maxTexture2DLinear},
        {cudaDevAttrMaxSurface1DWidth, one(is.maxSurface1D)},
        {cudaDevAttrMaxSurface2DWidth, is.maxSurface2D},
        {cudaDevAttrMaxSurface3DWidth, is.maxSurface3D},
        {cudaDevAttrMaxSurface1DLayeredWidth, is.maxSurface1DLayered},
        {cudaDevAttrMaxSurface2DLayeredWidth, is.maxSurface2DLayered},
        {cudaDevAttrMaxTextureCubemapWidth, one(is.maxTextureCubemap)},
        {cudaDevAttrCanMapHostMemory, one(is.canMapHostMemory)},
        {cudaDevAttrConcurrentKernels, one(is.concurrentKernels)},
        {cudaDevAttrAsyncEngineCount, one(is.asyncEngineCount)},
        {cudaDevAttrUnifiedAddressing, one(is.unifiedAddressing)},
        {cudaDevAttrManagedMemory, one(is.managedMemory)},
        {cudaDevAttrConcurrentManagedAccess, one(is.concurrentManagedAccess)},
        {cudaDevAttrStreamPrioritiesSupported, one(is.streamPrioritiesSupported)},
        {cudaDevAttrGlobalL1CacheSupported, one(is.globalL1CacheSupported)},
        {cudaDevAttrLocalL1CacheSupported, one(is.localL1CacheSupported)},
        {cudaDevAttrComputePreemptionSupported, one(is.computePreemptionSupported)},
        {cudaDevAttrHostRegisterSupported, one(is.hostRegisterSupported)},
        {cudaDevAttrCanUseHostPointerForRegisteredMem, one(is.canUseHostPointerForRegisteredMem)}};
    for (const auto& [first, values] : properties)
        if (const auto index = static_cast<std::size_t>(attribute - first); index < values.size()) return values[index];
    return 0;
}

std::size_t attribute_value(cudaDeviceAttr attribute) {
    const cudaDeviceProp is = card_properties();
    switch (attribute) {
    case cudaDevAttrMaxThreadsPerBlock: return is.maxThreadsPerBlock;
    case cudaDevAttrMaxBlockDimX:
    case cudaDevAttrMaxBlockDimY:
    case cudaDevAttrMaxBlockDimZ: return is.maxThreadsDim[attribute - cudaDevAttrMaxBlockDimX];
    case cudaDevAttrMaxGridDimX:
    case cudaDevAttrMaxGridDimY:
    case cudaDevAttrMaxGridDimZ: return is.maxGridSize[attribute - cudaDevAttrMaxGridDimX];
    case cudaDevAttrMaxSharedMemoryPerBlock: return is.sharedMemPerBlock;
    case cudaDevAttrMaxSharedMemoryPerBlockOptin:
    case cudaDevAttrMaxSharedMemoryPerMultiprocessor: return is.sharedMemPerMultiprocessor;
    case cudaDevAttrTotalConstantMemory: return is.totalConstMem;
    case cudaDevAttrWarpSize: return is.warpSize;
    case cudaDevAttrMaxPitch: return is.memPitch;
    case cudaDevAttrMaxRegistersPerBlock:
    case cudaDevAttrMaxRegistersPerMultiprocessor: return is.regsPerBlock;
    case cudaDevAttrClockRate:
    case cudaDevAttrMemoryClockRate: return card::kilohertz;
    case cudaDevAttrGlobalMemoryBusWidth: return is.memoryBusWidth;
    case cudaDevAttrL2CacheSize: return is.l2CacheSize;
    case cudaDevAttrTextureAlignment:
    case cudaDevAttrSurfaceAlignment: return is.textureAlignment;
    case cudaDevAttrTexturePitchAlignment: return is.texturePitchAlignment;
    case cudaDevAttrMultiProcessorCount: return is.multiProcessorCount;
    case cudaDevAttrMaxThreadsPerMultiProcessor: return is.maxThreadsPerMultiProcessor;
    case cudaDevAttrMaxBlocksPerMultiprocessor: return is.maxBlocksPerMultiProcessor;
    case cudaDevAttrComputeCapabilityMajor: return is.major;
    case cudaDevAttrComputeCapabilityMinor: return is.minor;
    case cudaDevAttrMaxTexture1DLinearWidth: return 1 << 28;
    case cudaDevAttrSingleToDoublePrecisionPerfRatio: return 32;
    case cudaDevAttrGpuOverlap: return is.asyncEngineCount;
    default: return listed_property(is, attribute);
    }
}

}  // namespace

cudaError_t cudaGetDeviceCount(int* count) {
    return answer_always(__func__, [&](Call& /*call*/) { required(count) = 1; });
}

cudaError_t cudaGetDevice(int* device) {
    return answer_always(__func__, [&](Call& /*call*/) { required(device) = 0; });
}

cudaError_t cudaChooseDevice(int* device, const cudaDeviceProp* /*wishes*/) { return cudaGetDevice(device); }

cudaError_t cudaSetDevice(int device) {
    return answer_always(__func__, [&](Call& /*call*/) { require_device(device); });
}

cudaError_t cudaInitDevice(int device, unsigned /*device_flags*/, unsigned /*flags*/) { return cudaSetDevice(device); }

cudaError_t cudaGetDeviceProperties(cudaDeviceProp* properties, int device) {
    return answer_always("cudaGetDeviceProperties", [&](Call& /*call*/) {
        require_device(device);
        required(properties) = card_properties();
    });
}

cudaError_t cudaDeviceGetAttribute(int* value, cudaDeviceAttr attribute, int device) {
    return answer_always(__func__, [&](Call& /*call*/) {
        require_device(device);
        required(value) = static_cast<int>(attribute_value(attribute));
    });
}

cudaError_t cudaDeviceCanAccessPeer(int* can, int device, int peer) {
    return answer_always(__func__, [&](Call& /*call*/) {
        require_device(device);
        require_device(peer);
        required(can) = 0;
    });
}

cudaError_t cudaRuntimeGetVersion(int* version) {
    return answer_always(__func__, [&](Call& /*call*/) { required(version) = CUDART_VERSION; });
}

cudaError_t cudaDriverGetVersion(int* version) { return cudaRuntimeGetVersion(version); }

cudaError_t cudaSetDeviceFlags(unsigned flags) {
    return answer(__func__, [&](Call& call) { call.runtime.device_flags = flags | cudaDeviceMapHost; });
}

cudaError_t cudaGetDeviceFlags(unsigned* flags) {
    return answer(__func__, [&](Call& call) { required(flags) = call.runtime.device_flags; });
}

cudaError_t cudaDeviceGetLimit(std::size_t* value, cudaLimit limit) {
    return answer(__func__, [&](Call& call) {
        if (!call.runtime.limits.contains(limit)) refuse(cudaErrorUnsupportedLimit, "this card has no such limit.");
        required(value) = call.runtime.limits[limit];
    });
}

cudaError_t cudaDeviceSetLimit(cudaLimit limit, std::size_t value) {
    return answer(__func__, [&](Call& call) {
        sim::SimulatorState& simulator = call.runtime.simulator;
        if (!call.runtime.limits.contains(limit)) refuse(cudaErrorUnsupportedLimit, "this card has no such limit.");
        if (limit == cudaLimitMallocHeapSize) {
            if (simulator.device_heap)
                refuse(cudaErrorInvalidValue, "a kernel that uses the heap has been launched already.",
                       "Set the size before the first launch.");
            if (value > Allocations::capacity) refuse(cudaErrorMemoryAllocation, "the heap is larger than the card.");
            simulator.options.heap_bytes = std::max<std::size_t>(value, 4 << 20);
        }
        if (limit == cudaLimitPrintfFifoSize)
            simulator.options.print_limit = std::max(simulator.options.print_limit, value);
        call.runtime.limits[limit] = value;
    });
}

// These only state wishes about speed, which a card may ignore too.
cudaError_t cudaDeviceSetCacheConfig(cudaFuncCache /*wish*/) {
    return answer(__func__, [](Call& /*call*/) {});
}
cudaError_t cudaDeviceSetSharedMemConfig(cudaSharedMemConfig /*wish*/) {
    return answer(__func__, [](Call& /*call*/) {});
}
cudaError_t cudaProfilerStart() {
    return answer(__func__, [](Call& /*call*/) {});
}
cudaError_t cudaProfilerStop() {
    return answer(__func__, [](Call& /*call*/) {});
}

cudaError_t cudaDeviceGetCacheConfig(cudaFuncCache* config) {
    return answer(__func__, [&](Call& /*call*/) { required(config) = cudaFuncCachePreferNone; });
}

cudaError_t cudaDeviceGetSharedMemConfig(cudaSharedMemConfig* config) {
    return answer(__func__, [&](Call& /*call*/) { required(config) = cudaSharedMemBankSizeFourByte; });
}

cudaError_t cudaDeviceSynchronize() {
    return answer(__func__, [](Call& call) {
        call.runtime.wait();
        call.add_step({.kind = recording::Step::Kind::wait});
    });
}

cudaError_t cudaDeviceReset() {
    return answer_always(__func__, [](Call& call) {
        Runtime& runtime = call.runtime;
        runtime.wait();
        runtime.graphics.clear();
        runtime.arrays.clear();
        std::vector<Allocation*> all;
        for (const auto& [address, allocation] : runtime.memory.live())
            if (allocation->facts.symbol.empty()) all.push_back(allocation.get());
        for (Allocation* allocation : all) runtime.free(*allocation, call.site());
        runtime.code.unload();
        runtime.simulator.device_heap.reset();
        runtime.sticky = cudaSuccess;
    });
}

#if CUDART_VERSION < 13000
cudaError_t cudaThreadSynchronize() { return cudaDeviceSynchronize(); }
cudaError_t cudaThreadExit() { return cudaDeviceReset(); }
#endif
