#pragma once

#include <cstddef>
#include <optional>

#include "studio/lessons/course.hpp"
#include "ui/lessons/goal_view.hpp"

namespace wf::ui {

/// What the learner asked for in this frame.
struct LessonRequest {
    std::optional<std::size_t> begin;
    std::optional<std::string> text;  ///< To replace the kernel with.
    int go_to = 0;                    ///< A line.
    bool open_file = false;
};

/// How much of the current lesson's help is showing.
enum class LessonHelp { none, hint, solution };

LessonRequest lesson_list(const studio::Course& course);
/// The current lesson. Sets `listing` when the learner wants the list back.
LessonRequest lesson_page(const studio::Course& course, GoalView& goal, LessonHelp& help, bool& listing);

}  // namespace wf::ui
