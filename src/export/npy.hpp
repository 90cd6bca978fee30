#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

#include "picture/frame.hpp"

namespace wf::output {

// A NumPy file is the header and then each frame's data: a field's values, or else the picture as the kernel left it.

/// The shape is ([frames,] height, width[, channels]).
std::string npy_header(const Layout& layout, std::optional<std::int64_t> frames);
std::string_view npy_data(const Frame& frame);

}  // namespace wf::output
