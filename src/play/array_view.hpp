#pragma once

#include <cstddef>
#include <span>
#include <vector>

#include "launch/array.hpp"
#include "picture/frame.hpp"

// Showing an array in the picture's place.
namespace wf::play {

/// All but the range. Vectors of three or four components are colours, and other elements show their first number.
Layout layout_of(const Array& array);

/// Turns the array's bytes into the `picture_bytes()` of its layout, in place.
void lay_out(const Array& array, std::vector<std::byte>& bytes);

/// A round range that holds zero and the finite values of a picture with one channel.
Range range_holding(std::span<const std::byte> picture, Scalar element);

}  // namespace wf::play
