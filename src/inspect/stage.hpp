#pragma once

#include <initializer_list>
#include <memory>
#include <stop_token>

#include "inspect/relay.hpp"
#include "play/subject.hpp"
#include "sim/executor.hpp"

namespace wf::inspect {

/// A simulator of its own on which probes watch a subject's frame.
class Stage {
  public:
    /// What is kept for each pixel must fit in memory.
    static constexpr Size largest_picture{7680, 4800};

    /// Throws SceneError, Error and Cancelled.
    Stage(const play::Subject& subject, std::stop_token stop, sim::Options options = {});

    const Layout& layout() const { return player_.layout(); }
    const Numbering& numbering() const { return numbering_; }

    /// Paints the frame from a fresh start. A scene with state gets there unwatched.
    RunReport watch(std::initializer_list<Probe*> probes);

  private:
    play::Moment moment_;
    std::stop_token stop_;
    Relay relay_;
    std::unique_ptr<Executor> executor_;
    play::Player player_;
    std::unique_ptr<Buffer> picture_;
    Numbering numbering_;
};

/// Throws a SceneError (`unsupported`) if the frame is too large to be watched.
void check_watchable(const scene::Plan& plan);

}  // namespace wf::inspect
