// What nvcc's own code calls to register and to launch kernels, and the API's questions about them.

#include <algorithm>
#include <vector>

#include "runtime/card.hpp"
#include "runtime/launcher.hpp"

using namespace wf;
using namespace wf::runtime;

namespace {

struct Configuration {
    dim3 grid;
    dim3 block;
    std::size_t shared_bytes = 0;
    cudaStream_t stream = nullptr;
    SiteId site = 0;
};

/// A launch's arguments are worked out after its `<<<>>>`, and may launch kernels of their own.
struct Configurations {
    std::vector<Configuration> pushed;
    std::optional<SiteId> popped_site;
};

Configurations& configurations() {
    thread_local Configurations own;
    return own;
}

cudaError_t launch_with(const void* kernel, const Configuration& how, void** values) {
    return answer("The launch", [&](Call& call) {
        // By now the stack leads through the kernel's stand-in, whose line is the kernel's own.
        if (const auto site = std::exchange(configurations().popped_site, {})) call.set_site(*site);
        const auto shared = static_cast<std::uint32_t>(std::min<std::size_t>(how.shared_bytes, UINT32_MAX));
        launch(call, kernel, {{how.grid.x, how.grid.y, how.grid.z}, {how.block.x, how.block.y, how.block.z}, shared},
               values, how.stream);
    });
}

Unit& unit_of(void** handle) { return *reinterpret_cast<Unit*>(handle); }

void** register_unit(const void* wrapper, bool relocatable) {
    const std::scoped_lock lock(Runtime::get().mutex);
    return reinterpret_cast<void**>(&Runtime::get().code.add_unit(wrapper, relocatable));
}

std::size_t static_shared_bytes(const sim::Kernel& kernel) {
    std::size_t bytes = 0;
    for (const ptx::Variable* variable : kernel.program.shared) bytes += variable != nullptr ? variable->size : 0;
    return bytes;
}

}  // namespace

WF_EXPORT void** __cudaRegisterFatBinary(void* wrapper) { return register_unit(wrapper, false); }
WF_EXPORT void __cudaRegisterFatBinaryEnd(void** /*handle*/) {}
WF_EXPORT void __cudaUnregisterFatBinary(void** /*handle*/) {}

/// With `-rdc`, each object calls a function that nvcc's device linker would write. `warpfield nvcc` sends it here.
WF_EXPORT void __warpfieldRegisterLinkedBinary(void (*register_symbols)(void**), void* wrapper, void* /*id*/,
                                               void (* /*keep*/)(void*)) {
    register_symbols(register_unit(wrapper, true));
}

WF_EXPORT void __cudaRegisterFunction(void** handle, const char* stand_in, char* /*device*/, const char* name) {
    const std::scoped_lock lock(Runtime::get().mutex);
    Runtime::get().code.kernels.try_emplace(stand_in, &unit_of(handle), name);
}

WF_EXPORT void __cudaRegisterVar(void** handle, char* stand_in, char* /*device*/, const char* name) {
    const std::scoped_lock lock(Runtime::get().mutex);
    Runtime::get().code.variables.try_emplace(stand_in, &unit_of(handle), name);
}

WF_EXPORT void __cudaRegisterManagedVar(void** handle, void** hosts_pointer, char* /*device*/, const char* name) {
    unit_of(handle).managed.push_back({name, hosts_pointer});
}

/// Called before the host first uses a managed variable.
WF_EXPORT char __cudaInitModule(void** handle) {
    const auto load = [&](Call& call) { call.runtime.code.load(unit_of(handle)); };
    return static_cast<char>(answer("Loading the device code", load, AfterFault::works) == cudaSuccess);
}

WF_EXPORT unsigned __cudaPushCallConfiguration(dim3 grid, dim3 block, std::size_t shared_bytes, cudaStream_t stream) {
    const std::scoped_lock lock(Runtime::get().mutex);
    configurations().pushed.push_back({grid, block, shared_bytes, stream, Runtime::get().recorder.site()});
    return 0;
}

WF_EXPORT cudaError_t __cudaPopCallConfiguration(dim3* grid, dim3* block, std::size_t* shared_bytes,
                                                 cudaStream_t* stream) {
    const auto pop = [&](Call& /*call*/) {
        std::vector<Configuration>& pushed = configurations().pushed;
        if (pushed.empty()) refuse(cudaErrorMissingConfiguration, "a kernel is called with no <<<grid, block>>>.");
        const Configuration top = pushed.back();
        pushed.pop_back();
        std::tie(*grid, *block, *shared_bytes, *stream) = std::tie(top.grid, top.block, top.shared_bytes, top.stream);
        configurations().popped_site = top.site;
    };
    return answer("The launch", pop, AfterFault::works);
}

WF_EXPORT cudaError_t __cudaGetKernel(const void** handle, const void* stand_in) {
    *handle = stand_in;
    return cudaSuccess;
}

WF_EXPORT cudaError_t __cudaLaunchKernel(const void* kernel, dim3 grid, dim3 block, void** values,
                                         std::size_t shared_bytes, cudaStream_t stream) {
    return launch_with(kernel, {grid, block, shared_bytes, stream}, values);
}

cudaError_t cudaLaunchKernel(const void* kernel, dim3 grid, dim3 block, void** values, std::size_t shared_bytes,
                             cudaStream_t stream) {
    return launch_with(kernel, {grid, block, shared_bytes, stream}, values);
}

cudaError_t cudaLaunchKernelExC(const cudaLaunchConfig_t* how, const void* kernel, void** values) {
    const cudaError_t checked = answer(__func__, [&](Call& /*call*/) {
        for (const cudaLaunchAttribute& attribute : std::span(required(how).attrs, how->numAttrs))
            if (attribute.id == cudaLaunchAttributeClusterDimension ||
                (attribute.id == cudaLaunchAttributeCooperative && attribute.val.cooperative != 0))
                refuse_unsupported("clusters and cooperative launches");
    });
    if (checked != cudaSuccess) return checked;
    return launch_with(kernel, {how->gridDim, how->blockDim, how->dynamicSmemBytes, how->stream}, values);
}

cudaError_t cudaFuncGetAttributes(cudaFuncAttributes* attributes, const void* stand_in) {
    return answer(__func__, [&](Call& call) {
        const sim::Kernel kernel = ready_kernel(call.runtime, call.runtime.code.kernel(stand_in));
        cudaFuncAttributes& facts = required(attributes) = {};
        facts.sharedSizeBytes = static_shared_bytes(kernel);
        facts.localSizeBytes = kernel.program.stack_bytes;
        facts.maxThreadsPerBlock =
            static_cast<int>(kernel.program.entry->function->max_threads.value_or(card::block_threads));
        facts.numRegs = card::registers_of_a_thread;
        facts.ptxVersion = facts.binaryVersion = card::architecture;
        facts.maxDynamicSharedSizeBytes =
            static_cast<int>(kernel.shared_limit) - static_cast<int>(facts.sharedSizeBytes);
        facts.preferredShmemCarveout = cudaSharedmemCarveoutDefault;
    });
}

cudaError_t cudaFuncSetAttribute(const void* stand_in, cudaFuncAttribute attribute, int value) {
    return answer(__func__, [&](Call& call) {
        Symbol& symbol = call.runtime.code.kernel(stand_in);
        if (attribute == cudaFuncAttributePreferredSharedMemoryCarveout) return;
        if (attribute != cudaFuncAttributeMaxDynamicSharedMemorySize) refuse_unsupported("clusters");
        const std::size_t total =
            static_shared_bytes(ready_kernel(call.runtime, symbol)) + static_cast<std::size_t>(value);
        if (value < 0) refuse(cudaErrorInvalidValue, "the number of bytes is negative.");
        if (total > card::most_shared_bytes) refuse_unsupported("more than 64 KB of shared memory in a block");
        symbol.shared_limit = std::max(usual_shared_limit, static_cast<std::uint32_t>(total));
    });
}

cudaError_t cudaFuncSetCacheConfig(const void* stand_in, cudaFuncCache /*a wish*/) {
    return answer(__func__, [&](Call& call) { call.runtime.code.kernel(stand_in); });
}

cudaError_t cudaFuncSetSharedMemConfig(const void* stand_in, cudaSharedMemConfig /*a wish*/) {
    return answer(__func__, [&](Call& call) { call.runtime.code.kernel(stand_in); });
}

cudaError_t cudaOccupancyMaxActiveBlocksPerMultiprocessorWithFlags(int* blocks, const void* stand_in, int threads,
                                                                   std::size_t dynamic_shared, unsigned /*flags*/) {
    return answer("cudaOccupancyMaxActiveBlocksPerMultiprocessor", [&](Call& call) {
        const sim::Kernel kernel = ready_kernel(call.runtime, call.runtime.code.kernel(stand_in));
        if (threads <= 0) refuse(cudaErrorInvalidValue, "the block has no threads.");
        const std::size_t shared = static_shared_bytes(kernel) + dynamic_shared;
        const int by_shared = static_cast<int>(card::most_shared_bytes / std::max<std::size_t>(shared, 1));
        required(blocks) = std::min(
            {card::blocks_at_once, card::threads_at_once / (divide_up(threads, warp_size) * warp_size), by_shared});
    });
}

cudaError_t cudaOccupancyMaxActiveBlocksPerMultiprocessor(int* blocks, const void* stand_in, int threads,
                                                          std::size_t dynamic_shared) {
    return cudaOccupancyMaxActiveBlocksPerMultiprocessorWithFlags(blocks, stand_in, threads, dynamic_shared, 0);
}
