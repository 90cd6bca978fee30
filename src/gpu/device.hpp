#pragma once

#include <cstddef>
#include <memory>
#include <span>
#include <string>

#include "core/error.hpp"
#include "gpu/turns.hpp"

struct CUctx_st;

namespace wf::gpu {

struct Driver;

/// There is no GPU to run on. `what()` is the reason followed by the remedy, one sentence each.
class Unavailable : public Error {
  public:
    Unavailable(const std::string& reason, const std::string& remedy)
        : Error(reason + " " + remedy), reason_(reason), remedy_(remedy) {}

    const std::string& reason() const { return reason_; }
    const std::string& remedy() const { return remedy_; }

  private:
    std::string reason_;
    std::string remedy_;
};

/// A kernel faulted on the hardware, after which CUDA refuses all work until the process ends. Everything that
/// came from the device can still be destroyed.
class Lost : public Error {
  public:
    using Error::Error;
};

struct DeviceInfo {
    std::string name;
    int architecture = 0;  ///< The compute capability, as 90 for 9.0.
    int cuda_version = 0;  ///< The newest CUDA that the driver runs, as 13000 for 13.0.
    int multiprocessors = 0;
    std::size_t memory_bytes = 0;
};

/// One card's primary context, shared by the executors of every thread.
class Device {
  public:
    /// Either passes over a card that is too old for this build, if there is a newer one.
    enum class Choice {
        first,
        of_gl_context,  ///< The card behind this thread's GL context; the first, if CUDA knows no such card.
    };

    /// Loads the driver. Throws Unavailable.
    static std::shared_ptr<Device> open(Choice choice = Choice::first);

    explicit Device(Choice choice);
    Device(const Device&) = delete;
    Device& operator=(const Device&) = delete;
    ~Device();

    const DeviceInfo& info() const { return info_; }
    /// What to compile for: no newer than the simulator's, so that every machine has the same PTX and errors.
    int ptx_architecture() const { return info_.architecture < 75 ? info_.architecture : 75; }
    /// Whether this thread's GL context draws on this card, which interop needs.
    bool owns_gl_context() const;
    Turns& turns() const { return turns_; }
    /// A `CUdevice_attribute`.
    int attribute(int which) const;
    /// Makes the context current on this thread, and returns the driver to call.
    const Driver& enter() const noexcept;

  private:
    std::unique_ptr<Driver> driver_;
    int handle_ = 0;
    CUctx_st* context_ = nullptr;
    DeviceInfo info_;
    mutable Turns turns_;
};

/// Throws Unavailable if the CUDA that we were built with (`toolkit`) cannot run on this driver or this card.
void check_driver(int cuda_version, int toolkit);
void check_card(const DeviceInfo& card, int toolkit);
/// Of cards with these compute capabilities, the first that the toolkit can run. If it can run none, the very first.
std::size_t first_usable_card(std::span<const int> architectures, int toolkit);

/// `13.0` for 13000.
std::string cuda_version_text(int version);

}  // namespace wf::gpu
