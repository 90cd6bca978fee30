#pragma once

#include <cstddef>
#include <vector>

#include "picture/frame.hpp"
#include "picture/image.hpp"

namespace wf::play {

/// What an image filter gets when no `--image` is given: colour bars, a ramp, hard edges and fine rings.
Image test_card(Size size);

/// An image as a kernel reads it. One channel is its luma.
std::vector<std::byte> encode_pixels(const Image& image, PixelFormat format);

}  // namespace wf::play
