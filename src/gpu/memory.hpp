#pragma once

#include <string>

#include "gpu/stream.hpp"
#include "launch/executor.hpp"

namespace wf::gpu {

/// Card memory that belongs to someone else, such as a mapped GL buffer.
class BufferView : public Buffer {
  public:
    BufferView(Stream& stream, std::string_view name, std::size_t bytes) : stream_(stream), name_(name), size_(bytes) {}

    std::string_view name() const override { return name_; }
    std::size_t size() const override { return size_; }
    std::uint64_t address() const override;
    void fill(std::byte value) override;
    void write(std::span<const std::byte> bytes, std::size_t offset = 0) override;
    void read(std::span<std::byte> bytes, std::size_t offset = 0) const override;

    /// 0 while the memory is not ours to use.
    void point_at(std::uint64_t address) { address_ = address; }

  protected:
    Stream& stream() const { return stream_; }

  private:
    std::uint64_t address_of(std::size_t offset, std::size_t bytes) const;

    Stream& stream_;
    std::string name_;
    std::size_t size_;
    std::uint64_t address_ = 0;
};

/// Zeroed card memory of its own.
class DeviceBuffer : public BufferView {
  public:
    DeviceBuffer(Stream& stream, std::string_view name, std::size_t bytes);
    ~DeviceBuffer() override;

  private:
    MemoryHandle memory_;
};

/// Page-locked host memory, which the card copies to at full speed and without holding up the caller.
class PinnedMemory {
  public:
    PinnedMemory(const Device& device, std::size_t bytes);

    std::span<std::byte> bytes() const { return {static_cast<std::byte*>(memory_.get()), size_}; }

  private:
    PinnedHandle memory_;
    std::size_t size_;
};

}  // namespace wf::gpu
