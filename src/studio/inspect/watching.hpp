#pragma once

#include <memory>
#include <mutex>
#include <optional>

#include "play/subject.hpp"

namespace wf::studio {

class Clock;
class Document;
class Live;

/// The frame that the window's observed runs should be about.
struct Focus {
    play::Subject subject;  ///< It has no program until one has compiled.
    bool playing = false;

    static Focus of(const Live& live, const Document& document, const Clock& clock);
    /// Whether what was learned of `earlier` is out of date. A playing scene's time alone does not make it so, or
    /// the work would never rest.
    bool outdates(const play::Subject& earlier) const;
};

/// Compiles each program with `-G` once, for jobs on any thread.
class DebugBuilds {
  public:
    /// Throws SceneError.
    std::shared_ptr<const compile::Program> of(const play::Subject& subject);

  private:
    std::mutex mutex_;
    std::shared_ptr<const compile::Program> optimised_;
    std::shared_ptr<const compile::Program> debug_;
};

}  // namespace wf::studio
