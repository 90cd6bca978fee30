#include "studio/lessons/marking.hpp"

#include <algorithm>
#include <utility>

#include "inspect/check.hpp"
#include "play/canvas.hpp"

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

GoalPicture paint_goal(const Lesson& lesson, const std::stop_token& stop) {
    const auto executor = sim::make_executor();
    const auto program = compile::build(lesson_source(lesson, lesson.solution), {});
    const scene::Scene& scene = program->scene;
    play::Canvas canvas(*executor, program);
    canvas.configure({}, scene.view, stop);
    const Time time(1, 2);  // Not 0, at which a kernel that gets its time wrong looks right.
    return {to_image(canvas.paint({.time = time}, stop), scene.view),
            scene.uses_time || scene.stateful ? std::optional(time) : std::nullopt};
}

}  // namespace wf::studio
