#pragma once

#include <string>

#include <optional>
#include "gpu/memory.hpp"
#include "gpu/stream.hpp"
#include "launch/executor.hpp"

namespace wf::gpu {

/// A zeroed CUDA array, with the texture or surface object through which kernels use it. Its bytes are read and written
/// whole, as packed rows.
class TextureBuffer final : public Buffer {
  public:
    TextureBuffer(Stream& stream, std::string_view name, const Texture& texture);
    ~TextureBuffer() override;

    std::string_view name() const override { return name_; }
    std::size_t size() const override { return texture_.bytes(); }
    std::uint64_t address() const override { return texture_.is_surface ? surface_.get() : sampler_.get(); }
    const Texture* texture() const override { return &texture_; }
    void fill(std::byte value) override;
    void write(std::span<const std::byte> bytes, std::size_t offset = 0) override;
    void read(std::span<std::byte> bytes, std::size_t offset = 0) const override;

  private:
    CUDA_MEMCPY3D whole_copy(std::size_t bytes, std::size_t offset) const;

    Stream& stream_;
    std::string name_;
    Texture texture_;
    std::optional<DeviceBuffer> plain_;  ///< In place of the array.
    ArrayHandle array_;
    TextureHandle sampler_;
    SurfaceHandle surface_;
};

}  // namespace wf::gpu
