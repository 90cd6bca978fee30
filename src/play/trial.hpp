#pragma once

#include <cstddef>
#include <optional>
#include <span>
#include <vector>

#include "picture/frame.hpp"

// Reading a trial run: a picture that was filled with `unwritten_byte` and then painted once.
namespace wf::play {

inline constexpr std::byte unwritten_byte{0xA5};

/// Bytes of which each is far from its neighbours, so that any filter changes most of them.
std::vector<std::byte> trial_noise(std::size_t bytes);

/// 1, 3 or 4, from a picture with room for 4; nothing if no element was written. It looks past the mistakes that
/// learners make, such as a grid that is rounded down or covers one tile. `pitched`: rows were 4 channels apart.
std::optional<int> channels_written(std::span<const std::byte> picture, Size size, Scalar element, bool pitched);

/// Rounds up to 1, 2 or 5 times a power of ten.
double round_bound(double magnitude);

/// Whether other frames have values like these, or may swing below zero where this one does not.
enum class Sample { typical, one_moment };

/// A round range for the colour map that holds the values.
Range range_written(std::span<const std::byte> picture, Scalar element, Sample sample);

}  // namespace wf::play
