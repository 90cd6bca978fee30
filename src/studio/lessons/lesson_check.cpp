#include "studio/lessons/lesson_check.hpp"

#include <algorithm>
#include <utility>

#include "check/check.hpp"

namespace wf::studio {

scene::Source lesson_source(const Lesson& lesson, std::string text) {
    return {.name = lesson.title, .text = std::move(text)};
}

LessonResult check_lesson(const Lesson& lesson, const std::string& text, const scene::Settings& settings,
                          const std::stop_token& stop) {
    LessonResult mark{check::check_scene(
        lesson_source(lesson, text), {.block = settings.block, .grid = settings.grid},
        {.reference = lesson_source(lesson, lesson.solution), .binding = check::Binding::own, .stop = stop})};
    const auto& statistics = mark.report.statistics;
    mark.passed = mark.report.verdict() == inspect::Verdict::pass && statistics &&
                  std::ranges::all_of(lesson.goals, [&](const Goal& goal) { return goal.met(*statistics); });
    return mark;
}

}  // namespace wf::studio
