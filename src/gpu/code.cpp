#include "gpu/code.hpp"

#include <fmt/format.h>

#include "gpu/assemble.hpp"

namespace wf::gpu {

LoadedCode::LoadedCode(const Device& device, std::string_view ptx, int max_registers) : device_(&device) {
    // The driver takes PTX too, but only up to its own version, which may be older than our compiler's.
    const int architecture = device.info().architecture;
    const std::string image =
        can_assemble_for(architecture) ? assemble(ptx, architecture, max_registers).image : std::string(ptx);
    module_ = ModuleHandle(device, "load the kernel", &Driver::cuModuleLoadData, image.c_str());
}

CUfunction LoadedCode::kernel(const std::string& name) const {
    CUfunction function = nullptr;
    call(*device_, fmt::format("find the kernel `{}`", name).c_str(), &Driver::cuModuleGetFunction, &function,
         module_.get(), name.c_str());
    return function;
}

VariableRange LoadedCode::variable(const std::string& name) const {
    CUdeviceptr address = 0;
    std::size_t size = 0;
    call(*device_, fmt::format("find the variable `{}`", name).c_str(), &Driver::cuModuleGetGlobal, &address, &size,
         module_.get(), name.c_str());
    return {address, size};
}

int LoadedCode::max_threads(const std::string& name) const {
    int threads = 0;
    call(*device_, "describe the kernel", &Driver::cuFuncGetAttribute, &threads,
         CU_FUNC_ATTRIBUTE_MAX_THREADS_PER_BLOCK, kernel(name));
    return threads;
}

void reserve_stack(const Device& device, std::size_t bytes) {
    if (bytes == 0) return;
    std::size_t reserved = 0;
    call(device, "find the stack's size", &Driver::cuCtxGetLimit, &reserved, CU_LIMIT_STACK_SIZE);
    if (reserved < bytes) call(device, "make room for recursion", &Driver::cuCtxSetLimit, CU_LIMIT_STACK_SIZE, bytes);
}

void check_resources(const Device& device, CUfunction kernel, const LaunchShape& shape) {
    const auto attribute = [&](CUfunction_attribute which) {
        int value = 0;
        call(device, "describe the kernel", &Driver::cuFuncGetAttribute, &value, which, kernel);
        return static_cast<std::uint64_t>(value);
    };
    const auto refuse = [](std::string message, std::string fix) {
        throw SceneError(SceneError::Kind::launch, {{.message = std::move(message), .fix = std::move(fix)}});
    };
    if (const auto most = attribute(CU_FUNC_ATTRIBUTE_MAX_THREADS_PER_BLOCK); shape.block.count() > most) {
        refuse(fmt::format("A block of {} has {} threads, and this kernel's limit is {}, set by its {} registers a "
                           "thread or its __launch_bounds__.",
                           to_string(shape.block), shape.block.count(), most, attribute(CU_FUNC_ATTRIBUTE_NUM_REGS)),
               "Use a smaller block.");
    }
    if (shape.shared_bytes > attribute(CU_FUNC_ATTRIBUTE_MAX_DYNAMIC_SHARED_SIZE_BYTES)) {
        refuse(fmt::format("The launch needs {} bytes of shared memory, and CUDA's limit is {} bytes a block.",
                           shape.shared_bytes + attribute(CU_FUNC_ATTRIBUTE_SHARED_SIZE_BYTES),
                           device.attribute(CU_DEVICE_ATTRIBUTE_MAX_SHARED_MEMORY_PER_BLOCK)),
               "Use smaller tiles.");
    }
}

}  // namespace wf::gpu
