#include "studio/live/clock.hpp"

#include <algorithm>
#include <cmath>

namespace wf::studio {

void Clock::set_speed(double speed) { speed_ = std::clamp(speed, min_speed, max_speed); }

void Clock::set_period(Time period) {
    period_ = std::max(period, Time::from_ticks(1));
    seek(now_);
}

void Clock::seek(Time time) {
    now_ = time < period_ ? std::max(time, Time{}) : Time::from_seconds(std::fmod(time.seconds(), period_.seconds()));
}

void Clock::step(std::int64_t ticks) {
    playing_ = false;
    seek(Time::from_ticks(now_.ticks() + ticks));
}

void Clock::advance(double real_seconds) {
    if (playing_) seek(Time::from_seconds(now_.seconds() + real_seconds * speed_));
}

}  // namespace wf::studio
