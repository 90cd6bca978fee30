#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <optional>

#include "core/geometry.hpp"
#include "core/scalar.hpp"

namespace wf {

/// How a texture or a surface lays its texels out, and how a kernel's coordinates pick them.
struct Texture {
    /// What lies beyond an edge, in CUDA's order.
    enum class Edge : std::uint8_t { wrap, clamp, mirror, border };

    bool is_surface = false;
    Scalar scalar = Scalar::u8;
    int channels = 1;  ///< 1, 2 or 4.
    /// Of the CUDA array that a card keeps it in; 0 for plain memory, as `tex1Dfetch` reads.
    int dimensions = 2;
    Dim3 size;              ///< `z` counts layers, or the faces of cubes, where there are any.
    std::size_t pitch = 0;  ///< Bytes from one row to the next.

    std::array<Edge, 3> edges{Edge::clamp, Edge::clamp, Edge::clamp};
    std::array<float, 4> border{};
    bool filters = false;     ///< It blends the nearest texels.
    bool normalised = false;  ///< Coordinates run from 0 to 1.
    bool fractions = false;   ///< Whole numbers of 8 or 16 bits are read as floats of at most 1.

    /// The address of the texels, if they are not the bytes of the handle's own buffer.
    std::uint64_t texels = 0;

    std::size_t texel_bytes() const { return bytes_of(scalar) * static_cast<std::size_t>(channels); }
    std::size_t row_bytes() const { return texel_bytes() * size.x; }
    /// From the first texel to the end of the last.
    std::size_t bytes() const { return pitch * (std::size_t{size.y} * size.z - 1) + row_bytes(); }
    bool operator==(const Texture&) const = default;
};

/// What makes a buffer more than so many bytes somewhere.
struct BufferPlace {
    /// Where a recorded program had it, so that pointers to it still hold. Only the simulator can honour that.
    std::uint64_t address = 0;
    /// An access up to this far outside it was meant for it.
    std::uint64_t reach = 0;
    /// Kernels get a handle to this, in place of a pointer.
    std::optional<Texture> texture;

    bool operator==(const BufferPlace&) const = default;
};

}  // namespace wf
