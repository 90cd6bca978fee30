#pragma once

#include <cstddef>
#include <cstdint>
#include <span>

#include "gpu/handles.hpp"
#include "launch/executor.hpp"

namespace wf::gpu {

/// A queue of work for the card. It does not wait for other streams, so executors do not hold each other up.
class Stream {
  public:
    explicit Stream(const Device& device);

    const Device& device() const { return device_; }
    CUstream get() const { return handle_.get(); }

    void fill(std::uint64_t address, std::size_t bytes, std::byte value);
    /// Ordinary memory may be reused on return: the driver has taken a copy.
    void upload(std::uint64_t address, std::span<const std::byte> bytes);
    /// The bytes have arrived after `wait`.
    void download(std::span<std::byte> bytes, std::uint64_t address);
    /// Between two buffers on the card, of one size.
    void copy(const Buffer& from, Buffer& to);
    bool busy() const;
    void wait() const;
    /// For destructors: waits, and ignores failure.
    void drain() const noexcept;

  private:
    const Device& device_;
    StreamHandle handle_;
};

/// Times a stretch of a stream between two CUDA events.
class EventTimer {
  public:
    explicit EventTimer(Stream& stream);

    /// Does nothing if the stretch has begun.
    void begin();
    /// Moves the end of the stretch to here.
    void extend();
    /// The stretch's seconds, or 0 if there was none. The stream must have reached its end.
    double take();

  private:
    Stream& stream_;
    EventHandle start_;
    EventHandle end_;
    bool begun_ = false;
    bool ended_ = false;
};

}  // namespace wf::gpu
