#pragma once

#include <utility>

#include "gpu/device.hpp"
#include "gpu/driver.hpp"

namespace wf::gpu {

/// Calls a function of the driver in the device's context. `action` follows "CUDA could not" in the Error.
template <typename Function, typename... Arguments>
void call(const Device& device, const char* action, Function Driver::* function, Arguments... arguments) {
    const Driver& driver = device.enter();
    driver.check((driver.*function)(arguments...), action);
}

/// Owns something that the driver made. The device must outlive it.
template <typename Raw, auto release>
class Handle {
  public:
    Handle() = default;
    /// `create` takes the address of the new handle, and then `arguments`.
    template <typename Function, typename... Arguments>
    Handle(const Device& device, const char* action, Function Driver::* create, Arguments... arguments)
        : device_(&device) {
        call(device, action, create, &raw_, arguments...);
    }
    Handle(Handle&& other) noexcept { *this = std::move(other); }
    Handle& operator=(Handle&& other) noexcept {
        std::swap(device_, other.device_);
        std::swap(raw_, other.raw_);
        return *this;
    }
    ~Handle() {
        // It fails once CUDA is lost, and then there is nothing left to release.
        if (raw_) (device_->enter().*release)(raw_);
    }

    Raw get() const { return raw_; }

  private:
    const Device* device_ = nullptr;
    Raw raw_{};
};

using StreamHandle = Handle<CUstream, &Driver::cuStreamDestroy>;
using EventHandle = Handle<CUevent, &Driver::cuEventDestroy>;
using ModuleHandle = Handle<CUmodule, &Driver::cuModuleUnload>;
using MemoryHandle = Handle<CUdeviceptr, &Driver::cuMemFree>;
using ArrayHandle = Handle<CUarray, &Driver::cuArrayDestroy>;
using TextureHandle = Handle<CUtexObject, &Driver::cuTexObjectDestroy>;
using SurfaceHandle = Handle<CUsurfObject, &Driver::cuSurfObjectDestroy>;
using PinnedHandle = Handle<void*, &Driver::cuMemFreeHost>;
using GraphicsHandle = Handle<CUgraphicsResource, &Driver::cuGraphicsUnregisterResource>;

}  // namespace wf::gpu
