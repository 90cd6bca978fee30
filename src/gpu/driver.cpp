#include "gpu/driver.hpp"

#include <dlfcn.h>
#include <fmt/format.h>

#include "gpu/device.hpp"

namespace wf::gpu {
namespace {

constexpr const char* install_driver = "If this computer has an NVIDIA card, install NVIDIA's driver for it.";

template <typename Function>
void find_function(void* library, const char* name, Function& function) {
    function = reinterpret_cast<Function>(dlsym(library, name));
    if (!function) throw Unavailable(fmt::format("The NVIDIA driver lacks {}.", name), "Update the driver.");
}

/// The errors that cuda.h says leave the process in an inconsistent state.
bool loses_cuda(CUresult result) {
    switch (result) {
    case CUDA_ERROR_ILLEGAL_ADDRESS:
    case CUDA_ERROR_LAUNCH_TIMEOUT:
    case CUDA_ERROR_ASSERT:
    case CUDA_ERROR_HARDWARE_STACK_ERROR:
    case CUDA_ERROR_ILLEGAL_INSTRUCTION:
    case CUDA_ERROR_MISALIGNED_ADDRESS:
    case CUDA_ERROR_INVALID_ADDRESS_SPACE:
    case CUDA_ERROR_INVALID_PC:
    case CUDA_ERROR_LAUNCH_FAILED:
    case CUDA_ERROR_ECC_UNCORRECTABLE:
    case CUDA_ERROR_CONTEXT_IS_DESTROYED:
    case CUDA_ERROR_UNKNOWN: return true;
    default: return false;
    }
}

}  // namespace

Driver::Driver() {
    void* library = dlopen("libcuda.so.1", RTLD_NOW);
    if (!library) throw Unavailable("No NVIDIA driver was found (libcuda.so.1).", install_driver);

    // First, because an old driver lacks some of the other functions.
    decltype(&::cuDriverGetVersion) get_version = nullptr;
    find_function(library, "cuDriverGetVersion", get_version);
    if (get_version(&cuda_version) != CUDA_SUCCESS) {
        throw Unavailable("The libcuda.so.1 that was found is not a working driver.", install_driver);
    }
    check_driver(cuda_version, CUDA_VERSION);

#define WF_QUOTE(name) #name
#define WF_FIND(name) find_function(library, WF_QUOTE(name), name);
    WF_CUDA_FUNCTIONS(WF_FIND)
#undef WF_FIND
#undef WF_QUOTE
    find_function(library, "cuEventElapsedTime", elapsed_time);
    find_function(library, "cuGLGetDevices_v2", gl_devices);
    find_function(library, "cuGraphicsGLRegisterBuffer", register_gl_buffer);

    const CUresult started = cuInit(0);
    if (started == CUDA_ERROR_NO_DEVICE) {
        throw Unavailable("The NVIDIA driver found no card.",
                          "Check that nvidia-smi lists one, and that CUDA_VISIBLE_DEVICES does not hide it.");
    }
    if (started != CUDA_SUCCESS) {
        throw Unavailable(fmt::format("The NVIDIA driver did not start: {}.", describe(started)),
                          "Restart the computer, as is needed after a driver update.");
    }
}

std::string Driver::describe(CUresult result) const {
    const char* name = nullptr;
    const char* text = nullptr;
    cuGetErrorName(result, &name);
    cuGetErrorString(result, &text);
    return name && text ? fmt::format("{} ({})", text, name) : fmt::format("error {}", static_cast<int>(result));
}

void Driver::check(CUresult result, const char* action) const {
    if (result == CUDA_SUCCESS) return;
    if (loses_cuda(result)) {
        throw Lost(fmt::format("CUDA is lost until Warpfield restarts: {}.", describe(result)));
    }
    throw Error(fmt::format("CUDA could not {}: {}.", action, describe(result)));
}

}  // namespace wf::gpu
