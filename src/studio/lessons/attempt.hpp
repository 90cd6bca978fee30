#pragma once

#include <optional>
#include <string>

#include "studio/lessons/lesson.hpp"
#include "studio/lessons/progress.hpp"

namespace wf::studio {

/// Follows the edits to one lesson, to tell whether a pass would be the learner's own work.
///
/// Looking at the solution costs nothing. Once the code has been the solution that was shown, no later edit earns the
/// tick, until the learner starts again.
class Attempt {
  public:
    /// Goes on from what was kept.
    Attempt(const Lesson& lesson, const LessonWork& kept);

    void reveal_solution();
    /// Takes effect at the next `follow` of the lesson's start, since the editor puts that in some time later.
    void start_again() { starting_again_ = true; }
    /// Call with the text whenever it may have changed.
    void follow(const std::string& text);

    SolutionUse solution_use() const { return now_.solution; }

  private:
    struct Stage {
        std::string text;
        SolutionUse solution = SolutionUse::none;
    };

    Lesson lesson_;
    Stage now_;
    std::optional<Stage> given_up_;  ///< What starting again replaced, and Undo could bring back.
    bool starting_again_ = false;
};

}  // namespace wf::studio
