#pragma once

#include <initializer_list>
#include <memory>
#include <stop_token>

#include "inspect/run/dispatcher.hpp"
#include "play/frame_request.hpp"
#include "sim/executor.hpp"

namespace wf::inspect {

/// A simulator of its own on which probes watch a request's frame.
class ObservedRun {
  public:
    /// What is kept for each pixel must fit in memory.
    static constexpr Size largest_picture{7680, 4800};

    /// Throws SceneError, Error and Cancelled.
    ObservedRun(const play::FrameRequest& request, std::stop_token stop, sim::Options options = {});

    const Layout& layout() const { return player_.layout(); }
    const Numbering& numbering() const { return numbering_; }

    /// Paints the frame from a fresh start. A scene with state gets there unwatched.
    RunReport watch(std::initializer_list<Probe*> probes);

  private:
    play::Moment moment_;
    std::stop_token stop_;
    ProbeDispatcher dispatcher_;
    std::unique_ptr<Executor> executor_;
    play::Player player_;
    std::unique_ptr<Buffer> picture_;
    Numbering numbering_;
};

/// Throws a SceneError (`unsupported`) if the frame is too large to be watched.
void check_watchable(const scene::Plan& plan);

}  // namespace wf::inspect
