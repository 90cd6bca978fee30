#pragma once

#include <cstddef>
#include <cstdint>
#include <filesystem>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "studio/document.hpp"
#include "studio/lessons/attempt.hpp"
#include "studio/lessons/expected_result.hpp"
#include "studio/lessons/lesson_check.hpp"
#include "studio/lessons/progress.hpp"
#include "studio/worker.hpp"

namespace wf::studio {

/// The lessons, and the one that the document holds: it is kept and marked in the background after each edit.
class Course {
  public:
    Course(const std::filesystem::path& progress_file, const Wake& wake);

    const std::vector<Lesson>& lessons() const { return lessons_; }
    /// Adds a teacher's lesson, or reads it again, and returns its index. Throws Error.
    std::size_t add(const std::filesystem::path& path);
    bool passed(std::size_t index) const { return progress_.of(lessons_.at(index).key).passed; }
    /// Whether the learner has changed its kernel.
    bool begun(std::size_t index) const { return !progress_.of(lessons_.at(index).key).text.empty(); }
    /// Whether its solution was put in, so that it earns no tick until it is started again.
    bool used_solution(std::size_t index) const {
        return progress_.of(lessons_.at(index).key).solution == SolutionUse::used;
    }
    /// Of the lessons with no tick: the first that was left halfway, else the first that is not begun, else the first
    /// whose solution was used.
    std::optional<std::size_t> next() const;

    /// Opens a lesson where the learner left it.
    void begin(std::size_t index, Document& document);
    /// Once a frame. Throws Error if the progress cannot be kept. A solution that does not work shows in the mark.
    void update(Document& document);

    /// Call when the learner is shown the current lesson's solution.
    void reveal_solution() { attempt_.value().reveal_solution(); }
    /// Call when the learner asks for the current lesson's start in place of their code.
    void start_again() { attempt_.value().start_again(); }

    /// Unset once the document has moved on to another scene.
    std::optional<std::size_t> current() const { return current_; }
    /// The newest mark, which is for an older text while `marking`.
    const std::optional<LessonResult>& mark() const { return mark_; }
    /// Of the current lesson. Null until it is worked out, and if its solution does not work.
    const std::shared_ptr<const ExpectedResult>& goal() const { return goal_; }
    bool marking() const { return marker_.busy(); }

  private:
    void keep(Document& document, bool passed);

    std::vector<Lesson> lessons_ = built_in_lessons();
    LessonProgress progress_;
    std::optional<std::size_t> current_;
    std::optional<Attempt> attempt_;
    std::uint64_t identity_ = 0;
    std::optional<std::uint64_t> marked_revision_;
    scene::Settings marked_settings_;
    std::optional<LessonResult> mark_;
    std::shared_ptr<const ExpectedResult> goal_;
    Worker<LessonResult> marker_;
    Worker<std::shared_ptr<const ExpectedResult>> goal_worker_;
};

}  // namespace wf::studio
