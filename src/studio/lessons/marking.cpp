#include "studio/lessons/marking.hpp"

#include <algorithm>
#include <utility>

#include "inspect/check.hpp"

namespace wf::studio {

scene::Source lesson_source(const Lesson& lesson, std::string text) {
    return {.name = lesson.title, .text = std::move(text)};
}

LessonMark mark_lesson(const Lesson& lesson, const std::string& text, const scene::Settings& settings,
                       const std::stop_token& stop) {
    LessonMark mark{inspect::check(lesson_source(lesson, text), {.block = settings.block, .grid = settings.grid},
                                   {.reference = lesson_source(lesson, lesson.solution), .stop = stop})};
    const auto& statistics = mark.report.statistics;
    mark.passed = mark.report.verdict() == inspect::Verdict::pass && statistics &&
                  std::ranges::all_of(lesson.goals, [&](const LessonGoal& goal) { return goal.met(*statistics); });
    return mark;
}

}  // namespace wf::studio
