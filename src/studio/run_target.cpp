#include "studio/run_target.hpp"

#include <fmt/format.h>

#include "gpu/executor.hpp"
#include "sim/executor.hpp"

namespace wf::studio {

std::unique_ptr<Executor> RunTarget::make_executor() const {
    if (device) return gpu::make_executor(device, {.guards = guards});
    return sim::make_executor();
}

RunTarget choose_target(std::optional<Backend> wanted, gpu::Device::Choice card) {
    if (wanted == Backend::sim) return {};
    try {
        return {.device = gpu::Device::open(card)};
    } catch (const gpu::Unavailable& unavailable) {
        if (wanted) throw;
        return {.reason = unavailable.what()};
    }
}

std::optional<Backend> parse_backend(std::string_view text) {
    if (text == "auto") return std::nullopt;
    if (text == "gpu") return Backend::gpu;
    if (text == "sim") return Backend::sim;
    throw UsageError(fmt::format("The back end is auto, gpu or sim, not '{}'.", text));
}

}  // namespace wf::studio
