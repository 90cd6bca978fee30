#pragma once

#include <cstdint>
#include <map>
#include <memory>
#include <span>
#include <string>
#include <vector>

#include "launch/executor.hpp"
#include "sim/executor.hpp"
#include "sim/math/vector_kernels.hpp"
#include "sim/memory.hpp"

namespace wf::sim {

/// What an executor's modules share.
struct SimulatorState {
    explicit SimulatorState(const Options& wanted);

    Options options;  ///< With `threads` settled.
    const VectorKernels& kernels;
    Heap heap;
    RunReport report;
    std::shared_ptr<Allocation> device_heap;  ///< Made when a module first needs it.
};

/// A module's kernel, ready to run.
struct Kernel {
    const DecodedKernel& program;
    std::span<const std::uint64_t> variable_addresses;
    std::uint32_t shared_limit = usual_shared_limit;
};

/// Runs it to its end, and adds to the device's report. Throws SceneError and Cancelled.
void launch_kernel(SimulatorState& device, const Kernel& kernel, const LaunchShape& shape,
                   std::span<const Argument> arguments, const std::stop_token& stop);

}  // namespace wf::sim
