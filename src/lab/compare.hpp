#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <stop_token>
#include <vector>

#include "lab/timing.hpp"
#include "picture/image.hpp"
#include "play/frame_request.hpp"

namespace wf::lab {

struct Difference {
    Size size;                         ///< The larger width and the larger height.
    std::vector<std::uint8_t> levels;  ///< The most that a channel differs by; 255 where one picture has no pixel.
    std::size_t pixels = 0;            ///< Those that differ by more than the 1 level that rounding explains.
    int largest = 0;

    static Difference between(const Image& a, const Image& b);
};

struct Comparison {
    std::optional<Timing> a;  ///< Only on a GPU.
    std::optional<Timing> b;
    Difference difference;
};

/// Paints two versions, in the simulator if `device` is null. Throws an Error if one of them faults.
Comparison compare(const std::shared_ptr<gpu::Device>& device, bool guards, const play::FrameRequest& a,
                   const play::FrameRequest& b, const std::stop_token& stop = {});

}  // namespace wf::lab
