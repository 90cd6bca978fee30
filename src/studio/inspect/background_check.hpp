#pragma once

#include <memory>

#include "inspect/inspection.hpp"
#include "studio/inspect/live_frame.hpp"
#include "studio/worker.hpp"

namespace wf::studio {

/// Examines the live scene in the background after each change. Each step gives an inspection of its own: for a large
/// launch a sample of its blocks, then all of them, and last the edits for the findings, which take further checks.
class BackgroundCheck {
  public:
    explicit BackgroundCheck(const Wake& wake) : worker_(wake), fixer_(wake) {}

    void update(const LiveFrame& live_frame);
    /// Makes the next update examine the scene again, at the time that it has reached.
    void repeat() { asked_.program.reset(); }

    /// The newest inspection of this scene, which stays while the next is under way; null if there is none.
    const std::shared_ptr<const inspect::Inspection>& inspection() const { return inspection_; }
    /// What that inspection is of.
    const play::FrameRequest& inspected() const { return inspected_; }
    bool busy() const { return worker_.busy(); }
    bool tries_fixes() const { return fixer_.busy(); }

  private:
    play::FrameRequest asked_;
    std::shared_ptr<const inspect::Inspection> inspection_;
    play::FrameRequest inspected_;
    Worker<inspect::Inspection> worker_;
    Worker<inspect::Inspection> fixer_;
};

}  // namespace wf::studio
