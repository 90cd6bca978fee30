#pragma once

#include <memory>
#include <optional>
#include <string>
#include <string_view>

#include "gpu/device.hpp"
#include "launch/executor.hpp"

namespace wf::studio {

/// Where kernels run. Work that runs side by side makes an executor each from a copy of it.
struct RunTarget {
    std::shared_ptr<gpu::Device> device;  ///< Null for the simulator.
    bool guards = true;                   ///< On the GPU. The simulator always checks.
    std::string reason;                   ///< Why not the GPU, with the remedy. Empty if nothing stood in the way.

    Backend backend() const { return device ? Backend::gpu : Backend::sim; }
    std::unique_ptr<Executor> make_executor() const;
    bool operator==(const RunTarget&) const = default;
};

/// With no back end `wanted`, the GPU if it is usable and else the simulator. Throws gpu::Unavailable only if the GPU
/// was asked for by name.
RunTarget choose_target(std::optional<Backend> wanted, gpu::Device::Choice card = gpu::Device::Choice::first);

/// Reads `auto` (as nothing), `gpu` or `sim`. Throws UsageError.
std::optional<Backend> parse_backend(std::string_view text);

}  // namespace wf::studio
