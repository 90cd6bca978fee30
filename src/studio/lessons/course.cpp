#include "studio/lessons/course.hpp"

#include <algorithm>
#include <utility>

#include "inspect/explain/failures.hpp"
#include "studio/debounce.hpp"

namespace wf::studio {

Course::Course(const std::filesystem::path& progress_file, const Wake& wake)
    : progress_(progress_file), marker_(wake), goal_worker_(wake) {}

std::size_t Course::add(const std::filesystem::path& path) {
    Lesson lesson = read_lesson(path);
    const auto index =
        static_cast<std::size_t>(std::ranges::find(lessons_, lesson.key, &Lesson::key) - lessons_.begin());
    lessons_.resize(std::max(lessons_.size(), index + 1));
    lessons_[index] = std::move(lesson);
    return index;
}

std::optional<std::size_t> Course::next() const {
    const auto rank = [this](std::size_t index) { return used_solution(index) ? 2 : begun(index) ? 0 : 1; };
    std::optional<std::size_t> best;
    for (std::size_t index = 0; index < lessons_.size(); ++index)
        if (!passed(index) && (!best || rank(index) < rank(*best))) best = index;
    return best;
}

void Course::begin(std::size_t index, Document& document) {
    const Lesson& lesson = lessons_.at(index);
    const LessonWork kept = progress_.of(lesson.key);
    document.open({.source = lesson_source(lesson, kept.text.empty() ? lesson.start : kept.text)});
    document.self_keeping = true;
    current_ = index;
    attempt_.emplace(lesson, kept);
    identity_ = document.identity();
    marked_revision_.reset();
    mark_.reset();
    goal_.reset();
    goal_worker_.submit([lesson](const std::stop_token& stop) -> std::shared_ptr<const ExpectedResult> {
        try {
            return std::make_shared<const ExpectedResult>(expected_result(lesson, stop));
        } catch (const Error&) {
            return nullptr;  // The mark says why.
        }
    });
}

void Course::keep(Document& document, bool passed) {
    const Lesson& lesson = lessons_[current_.value()];
    const std::string& text = document.source().text;
    // If this throws, the edits count as unsaved, and the editor looks after them.
    document.self_keeping = false;
    progress_.record(lesson.key, {text == lesson.start ? "" : text, passed, attempt_.value().solution_use()});
    document.self_keeping = true;
}

void Course::update(Document& document) {
    if (document.identity() != identity_ && current_) {
        current_.reset();
        marker_.cancel();
        goal_worker_.cancel();
    }
    if (!current_ || !attempt_) return;
    const Lesson& lesson = lessons_[*current_];
    const std::string& text = document.source().text;
    attempt_->follow(text);
    if (marked_revision_ != document.revision() || marked_settings_ != document.settings) {
        marked_revision_ = document.revision();
        marked_settings_ = document.settings;
        marker_.submit([lesson, text, settings = document.settings](const std::stop_token& stop) {
            // A mark takes three compiles, which a newer key cannot stop.
            debounce(250, stop);
            try {
                return check_lesson(lesson, text, settings, stop);
            } catch (const Error& error) {
                return LessonResult{
                    {.findings = inspect::findings_of(error, inspect::Kind::unsupported, lesson.title)}};
            }
        });
        keep(document, passed(*current_));
    }
    if (attempt_->solution_use() != progress_.of(lesson.key).solution) keep(document, passed(*current_));
    if (auto painted = goal_worker_.take()) goal_ = std::move(*painted);
    if (auto fresh = marker_.take()) {
        mark_ = std::move(fresh);
        if (mark_->passed && attempt_->solution_use() != SolutionUse::used) keep(document, true);
    }
}

}  // namespace wf::studio
