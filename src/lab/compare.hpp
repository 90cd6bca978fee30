#pragma once

#include <memory>
#include <optional>
#include <stop_token>

#include "lab/outputs.hpp"
#include "lab/timing.hpp"
#include "play/frame_request.hpp"

namespace wf::lab {

struct Comparison {
    std::optional<Timing> a;  ///< Only on a GPU.
    std::optional<Timing> b;
    Difference difference;
};

/// Runs two versions, in the simulator if `device` is null. Throws an Error if one of them faults, or if they make
/// nothing that can be compared.
Comparison compare(const std::shared_ptr<gpu::Device>& device, bool guards, const play::FrameRequest& a,
                   const play::FrameRequest& b, const std::stop_token& stop = {});

}  // namespace wf::lab
