#pragma once

#include <cstddef>
#include <functional>
#include <memory>
#include <stop_token>
#include <vector>

#include "gpu/executor.hpp"
#include "play/frame_request.hpp"

namespace wf::lab {

/// Seconds between CUDA events. Four samples in five lie between `low` and `high`.
struct Timing {
    double median = 0;
    double low = 0;
    double high = 0;

    /// Zero for no samples.
    static Timing of(std::vector<double> samples);
};

inline constexpr int default_samples = 15;

/// Times what `launch` starts. A sample issues each launch up to `most_repeats` times, so that the few microseconds
/// that it takes to reach an idle card do not count. Throws an Error if a thread faults.
Timing time_launches(gpu::Executor& executor, const std::function<void()>& launch, int samples = default_samples,
                     int most_repeats = 100, const std::stop_token& stop = {});

/// The fastest of several kernels that do nothing but store that many bytes.
Timing store_floor(const std::shared_ptr<gpu::Device>& device, std::size_t bytes, int samples = default_samples);

/// Times one program's frames, with any settings that need no rebuild.
class FrameTimer {
  public:
    FrameTimer(const std::shared_ptr<gpu::Device>& device, bool guards,
               std::shared_ptr<const compile::Program> program);

    /// All the launches of one frame, or of one tick. Filling the arrays before them and copying one afterwards are not
    /// timed.
    Timing time(const play::FrameRequest& request, int samples = default_samples, const std::stop_token& stop = {});
    /// Of the last `time`.
    const play::Player& player() const { return player_; }

  private:
    std::unique_ptr<gpu::Executor> executor_;
    play::Player player_;
    std::unique_ptr<Buffer> picture_;
};

/// A frame's kernels beside the card's store floor for the same outputs.
struct Speed {
    Timing kernel;
    Timing floor;
    Layout layout;  ///< Of the picture, or else of the first output.
    bool guards = true;
    std::size_t elements = 0;  ///< The picture's pixels, or those of all the output arrays.
    std::size_t bytes = 0;     ///< Of those.

    double elements_per_second() const { return static_cast<double>(elements) / kernel.median; }
    /// Counts nothing that the kernels read.
    double bytes_per_second(const Timing& timing) const { return static_cast<double>(bytes) / timing.median; }
};

/// Throws an Error if the scene writes no array.
Speed measure_speed(const std::shared_ptr<gpu::Device>& device, bool guards, const play::FrameRequest& request,
                    const std::stop_token& stop = {});

/// Throws an Error that tells the first fault, if there is one.
void require_no_fault(const RunReport& report);

}  // namespace wf::lab
