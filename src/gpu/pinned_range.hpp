#pragma once

#include <cstddef>
#include <memory>
#include <span>

#include "launch/executor.hpp"

namespace wf::gpu {

class Device;

/// Page-locks the caller's memory while it lasts, so that `Buffer::read` fills it at the bus's full speed. It does
/// nothing if the executor is not a GPU's or the driver refuses: reads then work as before.
class PinnedRange {
  public:
    PinnedRange(const wf::Executor& executor, std::span<std::byte> memory);
    PinnedRange(const PinnedRange&) = delete;
    PinnedRange& operator=(const PinnedRange&) = delete;
    ~PinnedRange();

    bool pinned() const { return device_ != nullptr; }

  private:
    std::shared_ptr<Device> device_;
    void* start_;
};

}  // namespace wf::gpu
