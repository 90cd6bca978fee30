#include "gpu/assemble.hpp"

#include <fmt/format.h>
#include <nvJitLink.h>

#include <memory>
#include <vector>

#include "core/error.hpp"
#include "core/text.hpp"

namespace wf::gpu {
namespace {

struct DestroyLinker {
    void operator()(nvJitLinkHandle handle) const { nvJitLinkDestroy(&handle); }
};
using Linker = std::unique_ptr<nvJitLink, DestroyLinker>;

/// Null if it does not know the architecture.
Linker make_linker(int architecture, int max_registers = 0) {
    const std::string target = fmt::format("-arch=sm_{}", architecture);
    // The driver's cache would fill with one entry for each key outcome, and a hit has no log.
    std::vector options{target.c_str(), "-no-cache", "-verbose"};
    const std::string cap = fmt::format("-maxrregcount={}", max_registers);
    if (max_registers > 0) options.push_back(cap.c_str());
    nvJitLinkHandle handle = nullptr;
    const nvJitLinkResult result = nvJitLinkCreate(&handle, options.size(), options.data());
    Linker linker(handle);
    return result == NVJITLINK_SUCCESS ? std::move(linker) : nullptr;
}

template <typename GetSize, typename Get>
std::string linker_output(const Linker& linker, GetSize get_size, Get get) {
    std::size_t size = 0;
    get_size(linker.get(), &size);
    std::string output(size, '\0');
    if (size > 0) get(linker.get(), output.data());
    return output;
}

}  // namespace

bool can_assemble_for(int architecture) { return make_linker(architecture) != nullptr; }

Cubin assemble(std::string_view ptx, int architecture, int max_registers) {
    const Linker linker = make_linker(architecture, max_registers);
    if (!linker)
        throw Error(fmt::format("This CUDA cannot compile for compute capability {:.1f}.", architecture / 10.0));
    const std::string text(ptx);
    if (nvJitLinkAddData(linker.get(), NVJITLINK_INPUT_PTX, text.c_str(), text.size() + 1, "kernel") !=
            NVJITLINK_SUCCESS ||
        nvJitLinkComplete(linker.get()) != NVJITLINK_SUCCESS) {
        const std::string log = linker_output(linker, nvJitLinkGetErrorLogSize, nvJitLinkGetErrorLog);
        throw SceneError(SceneError::Kind::compile,
                         {{.message = fmt::format("The card's assembler refused the kernel: {}", trim(log.c_str()))}});
    }
    return {.image = linker_output(linker, nvJitLinkGetLinkedCubinSize, nvJitLinkGetLinkedCubin),
            .log = linker_output(linker, nvJitLinkGetInfoLogSize, nvJitLinkGetInfoLog)};
}

}  // namespace wf::gpu
