#pragma once

#include <cuda.h>

#include <string>

// cuda.h maps most of these names to versioned ones, such as cuMemAlloc_v2, both here and where they are called.
#define WF_CUDA_FUNCTIONS(X)                       \
    X(cuInit)                                      \
    X(cuGetErrorName)                              \
    X(cuGetErrorString)                            \
    X(cuDeviceGet)                                 \
    X(cuDeviceGetAttribute)                        \
    X(cuDeviceGetCount)                            \
    X(cuDeviceGetName)                             \
    X(cuDeviceTotalMem)                            \
    X(cuDevicePrimaryCtxRetain)                    \
    X(cuDevicePrimaryCtxRelease)                   \
    X(cuCtxSetCurrent)                             \
    X(cuCtxGetLimit)                               \
    X(cuCtxSetLimit)                               \
    X(cuStreamCreate)                              \
    X(cuStreamDestroy)                             \
    X(cuStreamQuery)                               \
    X(cuStreamSynchronize)                         \
    X(cuEventCreate)                               \
    X(cuEventDestroy)                              \
    X(cuEventRecord)                               \
    X(cuMemAlloc)                                  \
    X(cuMemFree)                                   \
    X(cuMemAllocHost)                              \
    X(cuMemFreeHost)                               \
    X(cuMemHostRegister)                           \
    X(cuMemHostUnregister)                         \
    X(cuMemGetInfo)                                \
    X(cuMemsetD8Async)                             \
    X(cuMemcpyHtoDAsync)                           \
    X(cuMemcpyDtoHAsync)                           \
    X(cuMemcpyDtoDAsync)                           \
    X(cuMemcpy3DAsync)                             \
    X(cuArray3DCreate)                             \
    X(cuArrayDestroy)                              \
    X(cuTexObjectCreate)                           \
    X(cuTexObjectDestroy)                          \
    X(cuSurfObjectCreate)                          \
    X(cuSurfObjectDestroy)                         \
    X(cuModuleLoadData)                            \
    X(cuModuleUnload)                              \
    X(cuModuleGetFunction)                         \
    X(cuModuleGetGlobal)                           \
    X(cuFuncGetAttribute)                          \
    X(cuOccupancyMaxActiveBlocksPerMultiprocessor) \
    X(cuLaunchKernel)                              \
    X(cuGraphicsUnregisterResource)                \
    X(cuGraphicsMapResources)                      \
    X(cuGraphicsUnmapResources)                    \
    X(cuGraphicsResourceGetMappedPointer)

namespace wf::gpu {

/// The functions of libcuda, found at run time so that the program starts without it. The library is never
/// unloaded, because it has threads of its own.
struct Driver {
    /// Throws Unavailable.
    Driver();

    /// Throws Lost, or an Error that says what could not be done: `action` follows "CUDA could not".
    void check(CUresult result, const char* action) const;
    /// The driver's own words, and the name of the code.
    std::string describe(CUresult result) const;

    int cuda_version = 0;

// NOLINTNEXTLINE(bugprone-macro-parentheses): it declares a name.
#define WF_DECLARE(name) decltype(&::name) name = nullptr;
    WF_CUDA_FUNCTIONS(WF_DECLARE)
#undef WF_DECLARE

    /// The first version of cuEventElapsedTime, which drivers before CUDA 12.8 have too.
    CUresult (*elapsed_time)(float* milliseconds, CUevent start, CUevent end) = nullptr;
    // Declared here because cudaGL.h includes GL/gl.h.
    CUresult (*gl_devices)(unsigned* count, CUdevice* devices, unsigned capacity, int which) = nullptr;
    CUresult (*register_gl_buffer)(CUgraphicsResource* resource, unsigned buffer, unsigned flags) = nullptr;
};

}  // namespace wf::gpu
