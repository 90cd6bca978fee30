#pragma once

#include <cstddef>
#include <span>
#include <vector>

#include "picture/image.hpp"
#include "play/frame_request.hpp"

namespace wf::web {

/// One scene of a web page: compiled, with all that it would read from files.
struct Slide {
    play::FrameRequest opening;
    Image input;  ///< At the picture's size. Empty unless the scene reads an image file.
};

/// With the `-G` code, and with no folder of this machine. Throws as `Program::debug_code` does.
std::vector<std::byte> pack(const Slide& slide);
Slide unpack(std::span<const std::byte> bytes);

}  // namespace wf::web
