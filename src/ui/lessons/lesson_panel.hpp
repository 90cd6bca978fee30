#pragma once

#include "studio/lessons/course.hpp"
#include "ui/commands.hpp"
#include "ui/lessons/goal_view.hpp"

namespace wf::ui {

/// How much of the current lesson's help is showing.
enum class LessonHelp { none, hint, solution };

/// The current lesson. Sets `listing` when the learner wants the list back.
void lesson_page(studio::Course& course, GoalView& goal, LessonHelp& help, bool& listing, CommandQueue& commands);

}  // namespace wf::ui
