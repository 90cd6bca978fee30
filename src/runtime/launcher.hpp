#pragma once

#include "runtime/runtime.hpp"

namespace wf::runtime {

/// Runs the kernel to its end, and records what the request asks for. `values` points to each of its arguments.
void launch(Call& call, const void* stand_in, const LaunchShape& shape, void** values, cudaStream_t stream);

/// The kernel, decoded. Throws a Refusal.
sim::Kernel ready_kernel(Runtime& runtime, const Symbol& symbol);

}  // namespace wf::runtime
