#pragma once

#include <cstddef>
#include <span>

#include "picture/frame.hpp"

namespace wf::play {

/// A picture that held noise before some of its pixels were painted.
struct SparsePicture {
    Layout layout;
    std::span<std::byte> pixels;
    std::span<std::byte> heights;  ///< Painted where the pixels are; or empty.
    std::span<const std::byte> noise;
    std::span<const std::byte> blank;  ///< What an unpainted picture holds, over and over. Empty for zeros.
    double share = 1;                  ///< Of the launch's threads that were run.
    int spacing = 1;                   ///< Gaps of this many pixels are expected, at the least.
};

/// Gives each pixel in a gap the value of the nearest painted one. What lies further out than the usual gap is a part
/// that the kernel leaves alone, and is made blank. False if the result would not look like the whole picture: the
/// threads paint few of its pixels, as when they plot a curve, or only a part of each.
bool fill_gaps(const SparsePicture& picture);

}  // namespace wf::play
