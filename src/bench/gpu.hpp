#pragma once

#include <memory>
#include <string_view>

#include "bench/report.hpp"
#include "gpu/device.hpp"
#include "play/frame_request.hpp"

namespace wf::bench {

/// A scene of the gallery at the benchmark's size.
play::FrameRequest gpu_request(const gpu::Device& device, const Options& options, std::string_view name,
                               scene::Settings settings = {});
/// What the window's "Fastest" switch sets.
scene::Settings tuned_settings();

/// Whole frames, through OpenGL. Throws an Error if there is none.
BenchSection gpu_frame_section(const Options& options);

}  // namespace wf::bench
