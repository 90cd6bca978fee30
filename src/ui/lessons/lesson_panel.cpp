#include "ui/lessons/lesson_panel.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "core/text.hpp"
#include "ui/lessons/lesson_list.hpp"
#include "widgets/widgets.hpp"

namespace wf::ui {
namespace {

/// A wrapped paragraph in which `code` is set in the monospace face.
void lesson_prose(std::string_view words) {
    ImGui::PushStyleVar(ImGuiStyleVar_ItemSpacing, ImVec2(0, em(0.15F)));
    const float right = ImGui::GetCursorScreenPos().x + ImGui::GetContentRegionAvail().x;
    const float space = ImGui::CalcTextSize(" ").x;
    bool code = false;
    bool first = true;
    for (const std::string_view word : split(words, " ")) {
        // The parts of a word, such as code and its full stop, stay on one line.
        const auto parts = split(word, "`");
        const float width = 1.1F * ImGui::CalcTextSize(word.data(), word.data() + word.size()).x;
        if (!first && ImGui::GetItemRectMax().x + space + width <= right) ImGui::SameLine(0, space);
        for (std::size_t i = 0; i < parts.size(); ++i) {
            if (i > 0) {
                code = !code;
                ImGui::SameLine(0, 0);
            }
            const Font font(code ? Face::mono : Face::regular);
            text(parts[i], code ? colour::accent : colour::text);
        }
        first = false;
    }
    ImGui::PopStyleVar();
    ImGui::Dummy({0, em(0.1F)});
}

void lesson_check(bool met, std::string_view words) {
    paragraph(fmt::format("{} {}", met ? "✔" : "✖", words), met ? colour::good : colour::error);
}

std::string_view what_is_right(const studio::ExpectedResult* expected) {
    if (expected == nullptr) return "The right result, with no error";
    if (expected->picture) return "The right picture, with no error";
    return expected->arrays.empty() ? "The right lines, with no error" : "The right numbers, with no error";
}

std::string lesson_error_words(const inspect::Finding& error) {
    // To a learner, what the checker calls the reference is the goal.
    if (error.kind != inspect::Kind::mismatch && error.kind != inspect::Kind::unsupported) return error.message;
    std::string message = with_replaced(error.message, "the reference", "the goal");
    if (!error.of_picture) return message;
    return fmt::format("The picture differs from the goal in {}. {}", counted(error.count, "pixel"), message);
}

void lesson_verdict(const studio::Course& course, std::size_t index, CommandQueue& commands) {
    const studio::Lesson& lesson = course.lessons()[index];
    const auto& mark = course.mark();
    const bool no_tick = course.used_solution(index) && !course.passed(index);
    const char* verdict = !mark ? "Checking…" : !mark->passed ? "Not yet" : no_tick ? "Right, but no tick" : "Passed";
    {
        const Font font(Face::medium, 1.1F);
        text(verdict, !mark || course.marking()  ? colour::muted
                      : mark->passed && !no_tick ? colour::good
                                                 : colour::text);
        landmark("Lesson verdict", course.marking() ? "Checking…" : verdict);
    }
    if (no_tick) caption("You used the solution. To earn the tick, choose Start again and write it yourself.");
    if (!mark) return;
    const inspect::Report& report = mark->report;
    const inspect::Finding* error = report.decisive();
    if (error == nullptr) {
        lesson_check(true, what_is_right(course.goal().get()));
    } else if (notice(Severity::error, lesson_error_words(*error)) && error->line > 0) {
        commands.send(command::GoToLine{error->line});
    }
    if (!report.statistics) return;
    for (const Goal& goal : lesson.goals) {
        // While the result is wrong, a goal that is met is no news.
        const bool met = goal.met(*report.statistics);
        if (!met || error == nullptr) lesson_check(met, goal.in_words(*report.statistics));
    }
}

void solution_lines(const studio::Lesson& lesson) {
    heading("Solution");
    const Font font(Face::mono, 0.95F);
    for (const studio::SolutionLine& line : studio::solution_changes(lesson)) {
        const float left = ImGui::GetCursorPosX();
        text(std::to_string(line.number), colour::muted);
        ImGui::SameLine(left + em(1.5F));
        paragraph(line.code, colour::accent);
        landmark(fmt::format("Solution/{}", line.number), line.code);
    }
}

/// Each step of help is asked for, and none but the last touches the learner's kernel.
void lesson_help(studio::Course& course, const studio::Lesson& lesson, bool passed, LessonHelp& help,
                 CommandQueue& commands) {
    if (help != LessonHelp::none && !lesson.hint.empty() && !passed) {
        heading("Hint");
        lesson_prose(lesson.hint);
    }
    if (help == LessonHelp::solution) solution_lines(lesson);
    const LessonHelp before = help;
    if (help == LessonHelp::none && !passed) {
        if (button("Hint", "Also shows in the code what the checks found, and how to fix it.")) help = LessonHelp::hint;
    } else if (help != LessonHelp::solution) {
        if (button("Show solution",
                   "Lists the lines to change. Your kernel stays as it is. Copying them earns no tick.")) {
            course.reveal_solution();
            help = LessonHelp::solution;
        }
    } else if (button("Use the solution",
                      "Replaces your kernel, and earns no tick. Undo in the editor brings yours back.")) {
        commands.send(command::ReplaceText{lesson.solution});
    }
    ImGui::SameLine();
    if (button("Start again", "Replaces your kernel, and hides the solution. Undo in the editor brings yours back.",
               Look::quiet)) {
        course.start_again();
        commands.send(command::ReplaceText{lesson.start});
        help = std::min(help, LessonHelp::hint);
    }
    // In a low window, new help must come into sight. That takes a few frames, as a scroll bar wraps the text anew.
    int& frames = *ImGui::GetStateStorage()->GetIntRef(ImGui::GetID("following help"));
    frames = help != before ? 3 : std::max(frames - 1, 0);
    if (frames > 0) ImGui::SetScrollHereY(1);
}

}  // namespace

void lesson_page(studio::Course& course, GoalView& goal, LessonHelp& help, bool& listing, CommandQueue& commands) {
    const std::size_t index = course.current().value();
    const studio::Lesson& lesson = course.lessons()[index];
    listing = button(fmt::format("‹  Lesson {} of {}##All lessons", index + 1, course.lessons().size()).c_str(),
                     "Back to the list", Look::quiet);
    {
        const Font font(Face::medium, 1.2F);
        paragraph(lesson.title);
    }
    for (const std::string& words : lesson.paragraphs) lesson_prose(words);
    goal.draw(course.mark() ? &course.mark()->report : nullptr);
    ImGui::Separator();
    lesson_verdict(course, index, commands);
    const bool passed = course.mark() && course.mark()->passed;
    if (passed) {
        const std::optional<std::size_t> next = index + 1 < course.lessons().size() ? index + 1 : course.next();
        if (!next || next == index)
            paragraph("That is every lesson. Ctrl+N starts a kernel of your own.");
        else if (button(fmt::format("Next: {}##Next lesson", course.lessons()[*next].title).c_str(), {}, Look::primary,
                        -1))
            begin_lesson(*next, commands);
    }
    lesson_help(course, lesson, passed, help, commands);
}

}  // namespace wf::ui
