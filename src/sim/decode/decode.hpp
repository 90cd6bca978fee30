#pragma once

#include <cstdint>
#include <memory>
#include <span>

#include "sim/math/vector_kernels.hpp"
#include "sim/observer.hpp"
#include "sim/program.hpp"

namespace wf::sim {

/// Decodes a kernel and all that it may call. `addresses` are those of the module's variables. With an observer, the
/// program has the events that it asks for, and keeps every register readable. `Interest::batches` need none. Throws
/// SceneError.
std::unique_ptr<DecodedKernel> decode(const ptx::Module& module, const ptx::Function& entry,
                                      std::span<const std::uint64_t> addresses, const VectorKernels& kernels,
                                      Observer* observer = nullptr, const Interest& interest = {});

}  // namespace wf::sim
