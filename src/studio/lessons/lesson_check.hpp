#pragma once

#include <stop_token>
#include <string>

#include "inspect/report.hpp"
#include "scene/settings.hpp"
#include "scene/source.hpp"
#include "studio/lessons/lesson.hpp"

namespace wf::studio {

struct LessonResult {
    inspect::Report report;
    bool passed = false;  ///< No error, the solution's result, and every goal met.
};

/// A text of the lesson, or the learner's own, as a scene.
scene::Source lesson_source(const Lesson& lesson, std::string text);

/// Of `settings` only the launch counts: the rest would change the result that is asked for.
/// Throws Cancelled, and an Error if the lesson's own solution does not work.
LessonResult check_lesson(const Lesson& lesson, const std::string& text, const scene::Settings& settings = {},
                          const std::stop_token& stop = {});

}  // namespace wf::studio
