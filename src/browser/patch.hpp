#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <vector>

#include "picture/frame.hpp"

// A patch is what one worker painted of a frame: its layout, and those pieces of it that are not all zeros.

namespace wf::browser {

std::vector<std::byte> make_patch(const Layout& layout, std::span<const std::byte> picture,
                                  std::span<const std::byte> heights);

/// The `first` patch of a frame replaces what was there. Returns false if another has put something else in one place.
bool apply_patch(std::span<const std::byte> patch, bool first, Frame& frame);

}  // namespace wf::browser
