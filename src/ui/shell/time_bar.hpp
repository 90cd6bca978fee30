#pragma once

#include "studio/live/clock.hpp"

namespace wf::ui {

/// Play, pause, step, scrub and speed, in one line.
class TimeBar {
  public:
    /// With `still`, the scene ignores time, and the bar says so.
    void draw(studio::Clock& clock, bool still);

  private:
    void draw_scrubber(studio::Clock& clock, float width);

    double span_ = 10;  ///< The seconds that the scrubber covers. It grows with the time, but not under the pointer.
    bool resume_ = false;
};

/// Space, comma, full stop and Home.
void read_time_keys(studio::Clock& clock, bool space_plays);

}  // namespace wf::ui
