#include "studio/lessons/course.hpp"

#include <algorithm>
#include <utility>

#include "inspect/explain/failures.hpp"
#include "studio/debounce.hpp"

namespace wf::studio {

Course::Course(const std::filesystem::path& progress_file, const Wake& wake)
    : progress_(progress_file), marker_(wake), goal_painter_(wake) {}

std::size_t Course::add(const std::filesystem::path& path) {
    Lesson lesson = read_lesson(path);
    const auto index =
        static_cast<std::size_t>(std::ranges::find(lessons_, lesson.key, &Lesson::key) - lessons_.begin());
    lessons_.resize(std::max(lessons_.size(), index + 1));
    lessons_[index] = std::move(lesson);
    return index;
}

std::optional<std::size_t> Course::next() const {
    for (const bool halfway : {true, false}) {
        for (std::size_t index = 0; index < lessons_.size(); ++index)
            if (!passed(index) && begun(index) == halfway) return index;
    }
    return std::nullopt;
}

void Course::begin(std::size_t index, Document& document) {
    const Lesson& lesson = lessons_.at(index);
    const std::string kept = progress_.of(lesson.key).text;
    document.open({.source = lesson_source(lesson, kept.empty() ? lesson.start : kept)});
    document.self_keeping = true;
    current_ = index;
    identity_ = document.identity();
    marked_revision_.reset();
    mark_.reset();
    goal_.reset();
    goal_painter_.submit([lesson](const std::stop_token& stop) -> std::shared_ptr<const GoalPicture> {
        try {
            return std::make_shared<const GoalPicture>(paint_goal(lesson, stop));
        } catch (const Error&) {
            return nullptr;  // The mark says why.
        }
    });
}

void Course::update(Document& document) {
    if (document.identity() != identity_ && current_) {
        current_.reset();
        marker_.cancel();
        goal_painter_.cancel();
    }
    if (!current_) return;
    const Lesson& lesson = lessons_[*current_];
    const std::string& text = document.source().text;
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
        // If this throws, the edits count as unsaved, and the editor looks after them.
        document.self_keeping = false;
        progress_.record(lesson.key, {text == lesson.start ? "" : text, passed(*current_)});
        document.self_keeping = true;
    }
    if (auto painted = goal_painter_.take()) goal_ = std::move(*painted);
    if (auto fresh = marker_.take()) {
        mark_ = std::move(fresh);
        if (mark_->passed) progress_.record(lesson.key, {text, true});
    }
}

}  // namespace wf::studio
