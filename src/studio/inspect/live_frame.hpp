#pragma once

#include <memory>
#include <mutex>
#include <optional>

#include "play/frame_request.hpp"

namespace wf::studio {

class Clock;
class Document;
class LiveScene;

/// The frame that the window's observed runs should be about.
struct LiveFrame {
    play::FrameRequest request;  ///< It has no program until one has compiled.
    bool playing = false;

    static LiveFrame of(const LiveScene& live, const Document& document, const Clock& clock);
    /// Whether what was learned of `earlier` is out of date. A playing scene's time alone does not make it so, or
    /// the work would never rest.
    bool outdates(const play::FrameRequest& earlier) const;
};

/// Compiles each program with `-G` once, for jobs on any thread.
class DebugBuilds {
  public:
    /// Throws SceneError.
    std::shared_ptr<const compile::Program> of(const play::FrameRequest& request);

  private:
    std::mutex mutex_;
    std::shared_ptr<const compile::Program> optimised_;
    std::shared_ptr<const compile::Program> debug_;
};

}  // namespace wf::studio
