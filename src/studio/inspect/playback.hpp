#pragma once

#include <memory>
#include <optional>

#include "studio/inspect/overlays.hpp"

namespace wf::studio {

/// Where the slow motion stands.
class Playback {
  public:
    static constexpr double usual_seconds = 24;

    bool playing = false;
    double speed = 1;

    bool active() const { return active_; }
    /// From the beginning, as soon as there is a map.
    void start();
    void stop();
    void update(const std::shared_ptr<const inspect::WriteMap>& writes, const std::shared_ptr<const Schedule>& schedule,
                double real_seconds);

    /// Null until it is active and the frame has been mapped.
    const inspect::SlowMotion* motion() const { return motion_ ? &*motion_ : nullptr; }
    std::uint32_t position() const { return motion_->position_at(progress_); }
    /// Pauses there.
    void seek(std::int64_t position);
    /// From the beginning again if it has ended.
    void toggle();
    /// `under`, with what is not painted yet hidden. It is drawn anew only when something has changed.
    Annotation over(const Annotation& under);

  private:
    bool active_ = false;
    double progress_ = 0;
    std::optional<inspect::SlowMotion> motion_;
    std::shared_ptr<const Schedule> schedule_;

    Annotation drawn_;
    std::shared_ptr<const OverlayLayer> drawn_under_;
    std::optional<std::uint32_t> drawn_position_;
};

}  // namespace wf::studio
