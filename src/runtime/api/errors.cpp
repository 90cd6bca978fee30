// The names of errors, and the calls that the runtime lacks.

#include "runtime/runtime.hpp"

using namespace wf::runtime;

cudaError_t cudaGetLastError() { return std::exchange(last_error(), cudaSuccess); }
cudaError_t cudaPeekAtLastError() { return last_error(); }

const char* cudaGetErrorName(cudaError_t error) {
    constexpr std::pair<cudaError_t, const char*> names[] = {
#define WF_ERROR(name) {name, #name},
#include "runtime_errors.inc"
#undef WF_ERROR
    };
    for (const auto& [code, name] : names)
        if (code == error) return name;
    return "unrecognized error code";
}

/// Programs compare and print these, so they are CUDA's own words. A code that we never give has its name.
const char* cudaGetErrorString(cudaError_t error) {
    switch (error) {
    case cudaSuccess: return "no error";
    case cudaErrorInvalidValue: return "invalid argument";
    case cudaErrorMemoryAllocation: return "out of memory";
    case cudaErrorInvalidConfiguration: return "invalid configuration argument";
    case cudaErrorInvalidPitchValue: return "invalid pitch argument";
    case cudaErrorInvalidSymbol: return "invalid device symbol";
    case cudaErrorInvalidChannelDescriptor: return "invalid channel descriptor";
    case cudaErrorInvalidMemcpyDirection: return "invalid copy direction for memcpy";
    case cudaErrorInvalidFilterSetting: return "linear filtering not supported for non-float type";
    case cudaErrorInvalidNormSetting: return "read as normalized float not supported for data type";
    case cudaErrorMissingConfiguration: return "__global__ function call is not configured";
    case cudaErrorInvalidDeviceFunction: return "invalid device function";
    case cudaErrorInvalidDevice: return "invalid device ordinal";
    case cudaErrorAlreadyMapped: return "resource already mapped";
    case cudaErrorNotMapped: return "resource not mapped";
    case cudaErrorNotMappedAsArray: return "resource not mapped as array";
    case cudaErrorNotMappedAsPointer: return "resource not mapped as pointer";
    case cudaErrorUnsupportedLimit: return "limit is not supported on this architecture";
    case cudaErrorInvalidPtx: return "a PTX JIT compilation failed";
    case cudaErrorInvalidGraphicsContext: return "invalid OpenGL or DirectX context";
    case cudaErrorInvalidResourceHandle: return "invalid resource handle";
    case cudaErrorNotReady: return "device not ready";
    case cudaErrorIllegalAddress: return "an illegal memory access was encountered";
    case cudaErrorLaunchTimeout: return "the launch timed out and was terminated";
    case cudaErrorAssert: return "device-side assert triggered";
    case cudaErrorHostMemoryAlreadyRegistered: return "part or all of the requested memory range is already mapped";
    case cudaErrorHostMemoryNotRegistered: return "pointer does not correspond to a registered memory region";
    case cudaErrorMisalignedAddress: return "misaligned address";
    case cudaErrorLaunchFailure: return "unspecified launch failure";
    case cudaErrorNotSupported: return "operation not supported";
    case cudaErrorUnknown: return "unknown error";
    default: return cudaGetErrorName(error);
    }
}

/// What each function of the API that is not defined here calls. See cmake/runtime.cmake.
extern "C" int warpfield_unsupported_call(const char* name) {
    return answer(name, [&](Call& /*call*/) { refuse_unsupported(name); }, AfterFault::works);
}
