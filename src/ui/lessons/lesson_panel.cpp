#include "ui/lessons/lesson_panel.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "core/text.hpp"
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

void begin_lesson(std::size_t index, CommandQueue& commands) {
    commands.send(command::BeginLesson{index});
    ImGui::SetScrollY(0);  // The list, or the lesson before, may have been scrolled.
}

void lesson_check(bool met, std::string_view words) {
    paragraph(fmt::format("{} {}", met ? "✔" : "✖", words), met ? colour::good : colour::error);
}

void lesson_verdict(const studio::Course& course, const studio::Lesson& lesson, CommandQueue& commands) {
    const auto& mark = course.mark();
    const char* verdict = !mark ? "Checking…" : mark->passed ? "Passed" : "Not yet";
    {
        const Font font(Face::medium, 1.1F);
        text(verdict, !mark || course.marking() ? colour::muted : mark->passed ? colour::good : colour::text);
        landmark("Lesson verdict", course.marking() ? "Checking…" : verdict);
    }
    if (!mark) return;
    const inspect::Report& report = mark->report;
    const auto error = std::ranges::find(report.findings, Severity::error, &inspect::Finding::severity);
    if (error == report.findings.end()) {
        lesson_check(true, "The right picture, with no error");
    } else {
        const std::string words = error->kind == inspect::Kind::mismatch && error->of_picture
                                      ? fmt::format("The picture differs from the goal in {}. {}",
                                                    counted(error->count, "pixel"), error->message)
                                      : error->message;
        if (notice(Severity::error, words) && error->line > 0) commands.send(command::GoToLine{error->line});
    }
    if (!report.statistics) return;
    for (const Goal& goal : lesson.goals) {
        // While the picture is wrong, a goal that is met is no news.
        const bool met = goal.met(*report.statistics);
        if (!met || error == report.findings.end()) lesson_check(met, goal.in_words(*report.statistics));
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
void lesson_help(const studio::Lesson& lesson, bool passed, LessonHelp& help, CommandQueue& commands) {
    constexpr const char* replaces = "Replaces your kernel. Undo in the editor brings it back.";
    if (help != LessonHelp::none && !lesson.hint.empty() && !passed) {
        heading("Hint");
        lesson_prose(lesson.hint);
    }
    if (help == LessonHelp::solution) solution_lines(lesson);
    const LessonHelp before = help;
    if (help == LessonHelp::none && !passed) {
        if (button("Hint", "Also shows in the code what the checks found, and how to fix it.")) help = LessonHelp::hint;
    } else if (help != LessonHelp::solution) {
        if (button("Show solution", "Lists the lines to change. Your kernel stays as it is."))
            help = LessonHelp::solution;
    } else if (button("Use the solution", replaces)) {
        commands.send(command::ReplaceText{lesson.solution});
    }
    ImGui::SameLine();
    if (button("Start again", replaces, Look::quiet)) commands.send(command::ReplaceText{lesson.start});
    // In a low window, new help must come into sight. That takes a few frames, as a scroll bar wraps the text anew.
    int& frames = *ImGui::GetStateStorage()->GetIntRef(ImGui::GetID("following help"));
    frames = help != before ? 3 : std::max(frames - 1, 0);
    if (frames > 0) ImGui::SetScrollHereY(1);
}

}  // namespace

void lesson_list(const studio::Course& course, CommandQueue& commands) {
    heading("Lessons");
    caption("Each is a short kernel to complete or repair. Your work is kept as you type.");
    if (const std::optional<std::size_t> next = course.next()) {
        const std::string label =
            fmt::format("{} lesson {}##Go on", course.begun(*next) ? "Go on with" : "Start", *next + 1);
        if (button(label.c_str(), {}, Look::primary, -1)) begin_lesson(*next, commands);
    }
    ImGui::PushStyleVar(ImGuiStyleVar_ButtonTextAlign, ImVec2(0, 0.5F));
    for (std::size_t i = 0; i < course.lessons().size(); ++i) {
        // A figure space lines the titles up.
        const std::string label = fmt::format("{:\u2007>2}.  {}##Lesson {}", i + 1, course.lessons()[i].title, i + 1);
        if (button(label.c_str(), {}, course.current() == i ? Look::selected : Look::plain, -1))
            begin_lesson(i, commands);
        const char* const state = course.passed(i) ? "✔" : course.begun(i) ? "begun" : "";
        const ImVec2 padding = ImGui::GetStyle().FramePadding;
        const ImVec2 corner(ImGui::GetItemRectMax().x - padding.x - ImGui::CalcTextSize(state).x,
                            ImGui::GetItemRectMin().y + padding.y);
        ImGui::GetWindowDrawList()->AddText(corner, course.passed(i) ? colour::good : colour::muted, state);
    }
    ImGui::PopStyleVar();
    ImGui::Spacing();
    if (button("Open a lesson file…", "A lesson is a Markdown file, so a teacher can write more.", Look::quiet, -1)) {
        commands.send(command::OpenLessonFile{});
    }
}

void lesson_page(const studio::Course& course, GoalView& goal, LessonHelp& help, bool& listing,
                 CommandQueue& commands) {
    const std::size_t index = course.current().value();
    const studio::Lesson& lesson = course.lessons()[index];
    listing = button(fmt::format("‹  Lesson {} of {}##All lessons", index + 1, course.lessons().size()).c_str(),
                     "Back to the list", Look::quiet);
    {
        const Font font(Face::medium, 1.2F);
        paragraph(lesson.title);
    }
    for (const std::string& words : lesson.paragraphs) lesson_prose(words);
    goal.thumbnail();
    ImGui::Separator();
    lesson_verdict(course, lesson, commands);
    const bool passed = course.mark() && course.mark()->passed;
    if (passed) {
        const std::optional<std::size_t> next = index + 1 < course.lessons().size() ? index + 1 : course.next();
        if (!next)
            paragraph("That is every lesson. Ctrl+N starts a kernel of your own.");
        else if (button(fmt::format("Next: {}##Next lesson", course.lessons()[*next].title).c_str(), {}, Look::primary,
                        -1))
            begin_lesson(*next, commands);
    }
    lesson_help(lesson, passed, help, commands);
}

}  // namespace wf::ui
