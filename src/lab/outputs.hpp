#pragma once

#include <cstddef>
#include <cstdint>
#include <stop_token>
#include <string>
#include <vector>

#include "picture/image.hpp"
#include "play/frame_request.hpp"
#include "play/offscreen_player.hpp"

// What a frame makes, which decides whether two launches or two versions do the same work.
namespace wf::lab {

/// The view under which the lab runs a request. Which array the window shows must not change a measurement.
View measured_view(const play::FrameRequest& request);

/// The picture, else the `output` arrays, else those that a kernel may write. The player must be configured.
std::vector<Array> output_arrays(const play::Player& player);

struct ArrayContents {
    Array array;
    std::vector<std::byte> bytes;
};

struct Outputs {
    bool has_picture = true;
    Frame frame;                        ///< If it has a picture.
    std::vector<ArrayContents> arrays;  ///< If it has none.

    /// Runs the frame from its start. Throws an Error if a thread faults, or if the scene makes nothing.
    static Outputs of(play::OffscreenPlayer& offscreen, const play::FrameRequest& request, const std::stop_token& stop);
};

struct Difference {
    Size size;  ///< The larger width and the larger height.
    /// The most that a channel differs by; 255 where one picture has no pixel, or where an element differs.
    std::vector<std::uint8_t> levels;
    std::size_t pixels = 0;  ///< The pixels or elements that differ by more than rounding explains.
    int largest = 0;
    /// The array that `levels` maps: the first that differs, or else the first. Empty for pictures.
    std::string array;

    /// Rounding explains 1 level.
    static Difference between(const Image& a, const Image& b);
    /// As numbers, whatever their types. Integers must be equal, and reals may differ as another order of a sum does.
    static Difference between(const std::vector<ArrayContents>& a, const std::vector<ArrayContents>& b);
};

}  // namespace wf::lab
