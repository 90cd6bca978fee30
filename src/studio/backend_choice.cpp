#include "studio/backend_choice.hpp"

#include <utility>

namespace wf::studio {

BackendChoice::BackendChoice(std::optional<Backend> wanted)
    : target_(choose_target(wanted, gpu::Device::Choice::of_gl_context)),
      device_(target_.device),
      looked_(wanted != Backend::sim) {}

const std::shared_ptr<gpu::Device>& BackendChoice::device() {
    if (!std::exchange(looked_, true)) {
        RunTarget found = choose_target(std::nullopt, gpu::Device::Choice::of_gl_context);
        device_ = std::move(found.device);
        target_.reason = std::move(found.reason);
    }
    return device_;
}

void BackendChoice::select(Backend backend) { target_.device = backend == Backend::gpu ? device() : nullptr; }

void BackendChoice::lose_gpu(const std::string& cause) {
    lost_ = looked_ = true;
    device_ = target_.device = nullptr;
    target_.reason = cause + " The simulator has taken over; restart Warpfield to use the GPU again.";
}

}  // namespace wf::studio
