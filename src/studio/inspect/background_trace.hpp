#pragma once

#include <optional>
#include <string>
#include <variant>

#include "studio/inspect/chosen_thread.hpp"
#include "studio/inspect/live_frame.hpp"
#include "studio/worker.hpp"

namespace wf::studio {

/// Follows the chosen thread in the background, and again after each change.
class BackgroundTrace {
  public:
    explicit BackgroundTrace(const Wake& wake) : worker_(wake) {}

    void choose(std::optional<TraceStart> start);
    void update(const LiveFrame& live_frame);

    /// Null until something has been chosen and traced.
    ChosenThread* chosen() { return chosen_ ? &*chosen_ : nullptr; }
    bool busy() const { return worker_.busy(); }

  private:
    std::optional<TraceStart> start_;
    play::FrameRequest asked_;
    std::optional<ChosenThread> chosen_;
    Worker<ChosenThread> worker_;
};

}  // namespace wf::studio
