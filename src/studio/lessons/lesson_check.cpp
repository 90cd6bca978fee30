#include "studio/lessons/lesson_check.hpp"

#include <algorithm>
#include <utility>

#include "check/check.hpp"
#include "play/offscreen_player.hpp"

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

GoalPicture paint_goal(const Lesson& lesson, const std::stop_token& stop) {
    const auto executor = sim::make_executor();
    const auto program = compile::build(lesson_source(lesson, lesson.solution), {});
    const scene::Scene& scene = program->scene;
    play::OffscreenPlayer offscreen(*executor, program);
    offscreen.configure({}, scene.view, stop);
    const Time time(1, 2);  // Not 0, at which a kernel that gets its time wrong looks right.
    return {to_image(offscreen.paint({.time = time}, stop), scene.view),
            scene.uses_time || scene.stateful ? std::optional(time) : std::nullopt};
}

}  // namespace wf::studio
