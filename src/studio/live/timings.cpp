#include "studio/live/timings.hpp"

#include <utility>

namespace wf::studio {

void Timings::update(const ShownFrame& shown, double real_seconds) {
    constexpr double window_seconds = 0.5;
    const double latest = shown.report.seconds / static_cast<double>(shown.ticks_run);
    if (frame_seconds_ == 0) kernel_seconds_ = latest;
    elapsed_ += real_seconds;
    if (std::exchange(serial_, shown.serial) != shown.serial) {
        ++pictures_;
        kernel_sum_ += latest;
    }
    if (elapsed_ < window_seconds) return;
    // One picture is a change made while paused, which has no rate.
    frame_seconds_ = pictures_ > 1 ? elapsed_ / pictures_ : 0;
    kernel_seconds_ = pictures_ > 1 ? kernel_sum_ / pictures_ : latest;
    pictures_ = 0;
    elapsed_ = kernel_sum_ = 0;
}

}  // namespace wf::studio
