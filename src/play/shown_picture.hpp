#pragma once

#include <cstddef>
#include <optional>
#include <span>
#include <vector>

#include "scene/scene.hpp"

// Showing a picture that does not lie in memory as rows of pixels that the views can draw.
namespace wf::play {

/// How the picture's bytes become what is shown.
struct Arrangement {
    bool column_major = false;
    bool planar = false;
    bool floats_to_255 = false;
    std::optional<int> vertex_height;

    /// A format that the user states is taken as it stands.
    static Arrangement of(const scene::Scene& scene, const scene::Settings& settings, PixelFormat painted);

    bool is_plain() const { return *this == Arrangement{}; }
    /// What a picture that is painted in that format is shown in.
    PixelFormat shown_format(PixelFormat painted) const;
    /// Row after row of pixels of `shown_format(painted)`.
    std::vector<std::byte> shown_pixels(std::span<const std::byte> picture, Size size, PixelFormat painted) const;

    bool operator==(const Arrangement&) const = default;
};

/// Pixels of three channels, as all the first channels, then the second, then the third.
std::vector<std::byte> as_planes(std::span<const std::byte> pixels, std::size_t channel_bytes);

}  // namespace wf::play
