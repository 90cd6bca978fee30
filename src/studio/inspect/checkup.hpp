#pragma once

#include <memory>

#include "inspect/survey.hpp"
#include "studio/inspect/watching.hpp"
#include "studio/worker.hpp"

namespace wf::studio {

/// Surveys the live scene in the background after each change.
class Checkup {
  public:
    Checkup(const Wake& wake, DebugBuilds& builds) : builds_(builds), worker_(wake) {}

    void update(const Focus& focus);
    /// Makes the next update survey the scene again, at the time that it has reached.
    void repeat() { asked_.program.reset(); }

    /// The newest survey of this scene, which stays while the next is under way; null if there is none.
    const std::shared_ptr<const inspect::Survey>& survey() const { return survey_; }
    /// What that survey is of.
    const play::Subject& surveyed() const { return surveyed_; }
    bool busy() const { return worker_.busy(); }

  private:
    DebugBuilds& builds_;
    play::Subject asked_;
    std::shared_ptr<const inspect::Survey> survey_;
    play::Subject surveyed_;
    Worker<inspect::Survey> worker_;
};

}  // namespace wf::studio
