#include "ptx/limits.hpp"

#include <fmt/format.h>

#include "core/error.hpp"

namespace wf::ptx {

void check_constant_memory(const Module& module) {
    constexpr std::size_t limit = 64 << 10;
    std::size_t total = 0;
    const Variable* largest = nullptr;
    for (const Variable& variable : module.variables) {
        if (variable.space != Space::constant) continue;
        total += variable.size;
        if (!largest || variable.size > largest->size) largest = &variable;
    }
    if (!largest || total <= limit) return;
    throw SceneError(SceneError::Kind::compile,
                     {{.message = fmt::format("The __constant__ variables take {} bytes, and CUDA's limit is {} bytes.",
                                              total, limit),
                       .fix = fmt::format("Declare `{}` __device__ instead.", source_name(largest->name))}});
}

}  // namespace wf::ptx
