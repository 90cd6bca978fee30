#pragma once

#include <cstdint>

#include "studio/live/shown_frame.hpp"

namespace wf::studio {

/// The live picture's times, averaged over half a second so that they can be read.
class Timings {
  public:
    /// Once a frame.
    void update(const ShownFrame& shown, double real_seconds);

    double kernel_seconds() const { return kernel_seconds_; }  ///< For one tick.
    double frame_seconds() const { return frame_seconds_; }    ///< Between pictures; 0 while there are none.

  private:
    std::uint64_t serial_ = 0;
    int pictures_ = 0;
    double elapsed_ = 0;
    double kernel_sum_ = 0;
    double kernel_seconds_ = 0;
    double frame_seconds_ = 0;
};

}  // namespace wf::studio
