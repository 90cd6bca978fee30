#pragma once

#include <cstddef>
#include <optional>
#include <string>

#include "studio/lessons/course.hpp"
#include "ui/commands.hpp"

namespace wf::ui {

/// The topics, with the lessons of the one that is open. If `open_topic` is unset, that is the next lesson's.
void lesson_list(const studio::Course& course, std::optional<std::string>& open_topic, CommandQueue& commands);

/// Call within the panel, which it scrolls to the top.
void begin_lesson(std::size_t index, CommandQueue& commands);

}  // namespace wf::ui
