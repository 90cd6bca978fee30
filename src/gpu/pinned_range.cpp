#include "gpu/pinned_range.hpp"

#include "gpu/driver.hpp"
#include "gpu/executor.hpp"

namespace wf::gpu {

PinnedRange::PinnedRange(const wf::Executor& executor, std::span<std::byte> memory) : start_(memory.data()) {
    const auto* gpu = dynamic_cast<const Executor*>(&executor);
    if (gpu && gpu->device()->enter().cuMemHostRegister(start_, memory.size(), 0) == CUDA_SUCCESS) {
        device_ = gpu->device();
    }
}

PinnedRange::~PinnedRange() {
    if (device_) device_->enter().cuMemHostUnregister(start_);
}

}  // namespace wf::gpu
