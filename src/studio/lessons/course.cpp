#include "studio/lessons/course.hpp"

#include <algorithm>
#include <utility>

#include "inspect/failures.hpp"

namespace wf::studio {

Course::Course(const std::filesystem::path& progress_file, const Wake& wake)
    : progress_(progress_file), marker_(wake) {}

std::size_t Course::add(const std::filesystem::path& path) {
    Lesson lesson = read_lesson(path);
    const auto index =
        static_cast<std::size_t>(std::ranges::find(lessons_, lesson.key, &Lesson::key) - lessons_.begin());
    lessons_.resize(std::max(lessons_.size(), index + 1));
    lessons_[index] = std::move(lesson);
    return index;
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
}

void Course::update(Document& document) {
    if (document.identity() != identity_ && current_) {
        current_.reset();
        marker_.cancel();
    }
    if (!current_) return;
    const Lesson& lesson = lessons_[*current_];
    const std::string& text = document.source().text;
    if (marked_revision_ != document.revision() || marked_settings_ != document.settings) {
        marked_revision_ = document.revision();
        marked_settings_ = document.settings;
        marker_.submit([lesson, text, settings = document.settings](const std::stop_token& stop) {
            try {
                return mark_lesson(lesson, text, settings, stop);
            } catch (const Error& error) {
                return LessonMark{{.findings = inspect::findings_of(error, inspect::Kind::unsupported, lesson.title)}};
            }
        });
        // If this throws, the edits count as unsaved, and the editor looks after them.
        document.self_keeping = false;
        progress_.record(lesson.key, {text == lesson.start ? "" : text, passed(*current_)});
        document.self_keeping = true;
    }
    if (auto fresh = marker_.take()) {
        mark_ = std::move(fresh);
        if (mark_->passed) progress_.record(lesson.key, {text, true});
    }
}

}  // namespace wf::studio
