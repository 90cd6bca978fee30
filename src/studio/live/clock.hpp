#pragma once

#include <cstdint>

#include "core/time.hpp"

namespace wf::studio {

/// The live scene's time. It loops, because a float `t` gets coarse as it grows.
class Clock {
  public:
    Time now() const { return now_; }
    bool playing() const { return playing_; }
    double speed() const { return speed_; }
    Time period() const { return period_; }

    void set_playing(bool playing) { playing_ = playing; }
    /// Scene seconds for each real second, from `min_speed` to `max_speed`.
    void set_speed(double speed);
    void set_period(Time period);
    void seek(Time time);
    /// Pauses and moves to a whole tick. It stops at 0 rather than looping back, which would replay a whole period.
    void step(std::int64_t ticks);
    /// Lets real time pass, if playing.
    void advance(double real_seconds);

    static constexpr double min_speed = 0.01;
    static constexpr double max_speed = 16;

  private:
    Time now_;
    Time period_{3600, 1};
    double speed_ = 1;
    bool playing_ = true;
};

}  // namespace wf::studio
