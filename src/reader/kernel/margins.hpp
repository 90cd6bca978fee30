#pragma once

#include <optional>

#include "reader/context.hpp"

// Buffers that are a few pixels larger or smaller each way than the kernel is told, as with a padded image.
namespace wf::reader {

struct Margin {
    int pixels = 0;  ///< Added to the width, and to the height.
    int channels = 1;
};

/// The one that explains what the host allocates for the pointer, if the scene's own size does not.
std::optional<Margin> allocated_margin(const Reading& reading, const Parameter& pointer);

/// Asks whether the picture has a margin, and once a trial run has shown that it does, gives the scene that size.
void read_picture_margin(const Reading& reading, const Parameter& picture, OpenQuestions& open);

}  // namespace wf::reader
