#include "ui/lessons/lesson_panel.hpp"

#include <fmt/format.h>

#include <cmath>

#include "core/text.hpp"
#include "ui/widgets.hpp"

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

void lesson_verdict(const studio::Course& course, const studio::Lesson& lesson, LessonRequest& request) {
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
    } else if (notice(Severity::error, error->message)) {
        request.go_to = error->line;
    }
    if (!report.statistics) return;
    for (const studio::LessonGoal& goal : lesson.goals) {
        const double value = std::round(goal.measured(*report.statistics) * 10) / 10;
        lesson_check(goal.met(*report.statistics), fmt::format("{} (now {})", goal.in_words(), value));
    }
}

}  // namespace

LessonRequest lesson_list(const studio::Course& course) {
    LessonRequest request;
    heading("Lessons");
    caption("Each is a short kernel to complete or repair. Your work is kept as you type.");
    ImGui::PushStyleVar(ImGuiStyleVar_ButtonTextAlign, ImVec2(0, 0.5F));
    for (std::size_t i = 0; i < course.lessons().size(); ++i) {
        const std::string label = fmt::format("{}.  {}##Lesson {}", i + 1, course.lessons()[i].title, i + 1);
        if (button(label.c_str(), {}, course.current() == i ? Look::selected : Look::plain, -1)) request.begin = i;
        if (!course.passed(i)) continue;
        const ImVec2 corner(ImGui::GetItemRectMax().x - em(1.3F),
                            ImGui::GetItemRectMin().y + ImGui::GetStyle().FramePadding.y);
        ImGui::GetWindowDrawList()->AddText(corner, colour::good, "✔");
    }
    ImGui::PopStyleVar();
    ImGui::Spacing();
    request.open_file =
        button("Open a lesson file…", "A lesson is a Markdown file, so a teacher can write more.", Look::quiet, -1);
    return request;
}

LessonRequest lesson_page(const studio::Course& course, LessonHelp& help, bool& listing) {
    LessonRequest request;
    const std::size_t index = course.current().value();
    const studio::Lesson& lesson = course.lessons()[index];
    listing = button(fmt::format("‹  Lesson {} of {}##All lessons", index + 1, course.lessons().size()).c_str(),
                     "Back to the list", Look::quiet);
    {
        const Font font(Face::medium, 1.2F);
        paragraph(lesson.title);
    }
    for (const std::string& words : lesson.paragraphs) lesson_prose(words);
    ImGui::Separator();
    lesson_verdict(course, lesson, request);
    const bool passed = course.mark() && course.mark()->passed;
    if (passed && index + 1 < course.lessons().size() && button("Next lesson", {}, Look::primary, -1))
        request.begin = index + 1;
    ImGui::Spacing();

    if (help == LessonHelp::hint) lesson_prose(lesson.hint);
    if (help == LessonHelp::none && !lesson.hint.empty()) {
        if (button("Hint")) help = LessonHelp::hint;
    } else if (button("Show solution", "Replaces your kernel. Undo in the editor brings it back.")) {
        request.text = lesson.solution;
    }
    ImGui::SameLine();
    if (button("Start again", "Replaces your kernel. Undo in the editor brings it back.", Look::quiet))
        request.text = lesson.start;
    return request;
}

}  // namespace wf::ui
