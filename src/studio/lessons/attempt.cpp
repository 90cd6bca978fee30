#include "studio/lessons/attempt.hpp"

#include <algorithm>

namespace wf::studio {

Attempt::Attempt(const Lesson& lesson, const LessonWork& kept)
    : lesson_(lesson), now_{kept.text.empty() ? lesson.start : kept.text, kept.solution} {}

void Attempt::reveal_solution() { now_.solution = std::max(now_.solution, SolutionUse::seen); }

void Attempt::follow(const std::string& text) {
    if (starting_again_ && text == lesson_.start) {
        starting_again_ = false;
        if (now_.solution != SolutionUse::none) given_up_ = now_;
        now_ = {text};
    }
    if (text == now_.text) return;
    // Undo comes back from the start in one step, where typing takes many.
    if (given_up_ && now_.text == lesson_.start && (text == given_up_->text || text == lesson_.solution))
        now_.solution = std::max(now_.solution, given_up_->solution);
    if (now_.solution == SolutionUse::seen && is_solution(lesson_, text)) now_.solution = SolutionUse::used;
    now_.text = text;
}

}  // namespace wf::studio
