#pragma once

#include <cstddef>

#include "picture/image.hpp"

namespace wf::output {

/// Someone else's pixels, row 0 on top, so that a kernel's own picture can be encoded with no copy.
/// Alpha is ignored, unless the file is to be transparent.
struct ImageView {
    ImageView(const Image& image) : size(image.size), pixels(image.pixels.data()) {}
    ImageView(Size extent, const Rgba* first) : size(extent), pixels(first) {}

    const Rgba* row(int y) const { return pixels + Size{size.width, y}.area(); }

    Size size;
    const Rgba* pixels;
};

}  // namespace wf::output
