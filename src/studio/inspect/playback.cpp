#include "studio/inspect/playback.hpp"

#include <algorithm>

namespace wf::studio {

void Playback::start() {
    active_ = playing = true;
    progress_ = 0;
}

void Playback::stop() {
    active_ = playing = false;
    motion_.reset();
    drawn_ = {};
    drawn_under_.reset();
}

void Playback::update(const std::shared_ptr<const inspect::WriteMap>& writes,
                      const std::shared_ptr<const Schedule>& schedule, double real_seconds) {
    if (!active_ || !writes) {
        motion_.reset();
        return;
    }
    if (!motion_ || motion_->writes() != writes || schedule != schedule_) {
        motion_.emplace(writes, schedule.get());
        schedule_ = schedule;
        drawn_position_.reset();
    } else if (playing) {
        // The first frame after an idle spell reports all of that time.
        constexpr double longest_frame = 0.25;
        progress_ = std::min(1.0, progress_ + std::min(real_seconds, longest_frame) * speed / usual_seconds);
        playing = progress_ < 1;
    }
}

void Playback::seek(std::int64_t position) {
    playing = false;
    progress_ =
        motion_->progress_at(static_cast<std::uint32_t>(std::clamp<std::int64_t>(position, 0, motion_->length())));
}

void Playback::toggle() {
    playing = !playing;
    if (playing && motion_ && position() == motion_->length()) progress_ = 0;
}

Annotation Playback::over(const Annotation& under) {
    // An overlay of the size before a change is about to be replaced.
    const Size size = motion_ ? motion_->writes()->size : Size();
    if (!motion_ || (under.layer && (under.layer->size.width < size.width || under.layer->size.height < size.height)))
        return under;
    if (drawn_position_ != position() || drawn_under_ != under.layer) {
        drawn_ = draw_slow_motion(*motion_, position(), under);
        drawn_position_ = position();
        drawn_under_ = under.layer;
    }
    return drawn_;
}

}  // namespace wf::studio
