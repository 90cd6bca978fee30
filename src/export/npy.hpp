#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <string_view>

#include "launch/array.hpp"
#include "picture/frame.hpp"

namespace wf::output {

// A NumPy file is a header and then each frame's data. With `frames`, the shape has their number in front.

/// The shape is (height, width[, channels]).
std::string npy_header(const Layout& layout, std::optional<std::int64_t> frames);
/// A field's values, or else the picture as the kernel left it.
std::string_view npy_data(const Frame& frame);

/// The array's own shape and type. A vector's components are a last axis, and a struct's members are named fields.
std::string npy_header(const Array& array, std::optional<std::int64_t> frames);
/// The elements in C's order with no gaps between them. `bytes` are the array's as the device holds them.
std::string npy_data(const Array& array, std::span<const std::byte> bytes);

}  // namespace wf::output
