#pragma once

#include <array>
#include <cstddef>
#include <cstdint>

#include "launch/texture.hpp"

// What the texture units compute. The rounding here was measured on a GPU: see `tests/conformance/kernels/textures.cu`.

namespace wf::sim {

/// The four channels of a result, as the bits of floats or of whole numbers.
using Texel = std::array<std::uint32_t, 4>;

/// The different texels that one result was made from. One whose weight is 0 is not among them.
struct UsedTexels {
    static constexpr std::size_t most = 8;

    std::array<const std::byte*, most> texels{};
    std::size_t count = 0;
};

/// A place in a texture, whose texels start at `texels`.
struct SamplePlace {
    const Texture& texture;
    const std::byte* texels;
    std::array<float, 3> at{};
    bool volume = false;      ///< Otherwise `at[2]` means nothing.
    std::uint32_t layer = 0;  ///< Or the face of a cube.
    bool cube = false;
    UsedTexels* used = nullptr;  ///< Filled in, if there is one.
};

Texel sample(const SamplePlace& place);
/// One channel of the four texels that filtering would blend.
Texel gather(const SamplePlace& place, std::size_t channel);
/// By whole coordinates, with zeros outside.
Texel fetch(const Texture& texture, const std::byte* texels, std::array<std::int32_t, 3> at,
            UsedTexels* used = nullptr);

/// Turns the direction in `at` into a place on one of the six faces that start at `layer`.
void choose_face(SamplePlace& place);

}  // namespace wf::sim
