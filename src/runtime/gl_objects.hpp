#pragma once

#include <cstddef>
#include <span>

#include "runtime/cuda.hpp"

// The buffers and textures of the calling thread's OpenGL context, whose state these leave as they found it. They all
// throw a Refusal.

namespace wf::runtime::gl {

std::size_t buffer_size(unsigned buffer);
void read_buffer(unsigned buffer, std::span<std::byte> bytes);
void write_buffer(unsigned buffer, std::span<const std::byte> bytes);

/// The first level of a texture, as a CUDA array has it.
struct Image {
    cudaChannelFormatDesc format{};
    cudaExtent extent{};
    unsigned pixel_format = 0;
    unsigned pixel_type = 0;
};

Image describe_image(unsigned texture, unsigned target);
void read_image(unsigned texture, unsigned target, std::span<std::byte> bytes);
void write_image(unsigned texture, unsigned target, std::span<const std::byte> bytes);

}  // namespace wf::runtime::gl
