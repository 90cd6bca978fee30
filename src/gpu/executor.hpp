#pragma once

#include <memory>

#include "gpu/device.hpp"
#include "launch/executor.hpp"

namespace wf::gpu {

class Stream;

struct Options {
    /// Checks written into the PTX, so that a kernel's mistake becomes a Fault. Without them it can lose CUDA.
    bool guards = true;
    /// With guards, how long one launch may run. Desktops reset a card that is busy for two seconds.
    double deadline_seconds = 1;
};

/// Runs PTX through the CUDA driver, on a stream of its own. Any call may throw Lost.
class Executor : public wf::Executor {
  public:
    virtual const std::shared_ptr<Device>& device() const = 0;
    virtual const Options& options() const = 0;
    /// Whether launches are still running, so that `finish` would wait. Never waits itself.
    virtual bool busy() const = 0;
    /// Issues each later launch this many times, back to back, so that timing is not about starting a launch.
    virtual void repeat_launches(int times) = 0;
    /// For work that must stay in order with the launches.
    virtual Stream& stream() = 0;
};

/// Throws Unavailable if it has to open the device and cannot.
std::unique_ptr<Executor> make_executor(std::shared_ptr<Device> device = Device::open(), const Options& options = {});

}  // namespace wf::gpu
