#pragma once

#include <filesystem>
#include <string>
#include <string_view>
#include <vector>

#include "launch/goal.hpp"

namespace wf::studio {

/// A Markdown file: a `#` title and text, then `## Topic`, `## Hint`, `## Goals`, `## Start` and `## Solution`.
struct Lesson {
    std::string key;  ///< Names it in the saved progress: a built-in's file name, or a path.
    std::string title;
    std::vector<std::string> paragraphs;
    std::string topic;  ///< Its heading in the list of lessons.
    std::string hint;
    std::vector<Goal> goals;
    std::string start;
    std::string solution;
};

struct SolutionLine {
    int number = 0;  ///< In the solution, from 1.
    std::string_view code;

    bool operator==(const SolutionLine&) const = default;
};

/// The lines that the solution adds to the start, or changes. They point into the lesson.
std::vector<SolutionLine> solution_changes(const Lesson& lesson);

/// Whether the text is the solution, but for its spacing and the prose in its comments.
bool is_solution(const Lesson& lesson, std::string_view text);

/// Throws an Error that names `key` and the line.
Lesson parse_lesson(std::string key, std::string_view text);
Lesson read_lesson(const std::filesystem::path& path);
std::vector<Lesson> built_in_lessons();

}  // namespace wf::studio
