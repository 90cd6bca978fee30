#pragma once

#include <filesystem>
#include <map>
#include <string>

namespace wf::studio {

/// What the learner has had of the solution since they last started the lesson afresh.
enum class SolutionUse { none, seen, used };

struct LessonWork {
    std::string text;     ///< Empty until the learner has started.
    bool passed = false;  ///< It has earned its tick, which is never taken back.
    SolutionUse solution = SolutionUse::none;

    bool operator==(const LessonWork&) const = default;
};

/// What the learner has done in each lesson, by `Lesson::key`, kept in a JSON file.
class LessonProgress {
  public:
    /// A missing or damaged file counts as no progress.
    explicit LessonProgress(std::filesystem::path file);

    LessonWork of(const std::string& key) const;
    /// Throws Error if the file cannot be written.
    void record(const std::string& key, const LessonWork& work);

  private:
    void read();

    std::filesystem::path file_;
    std::map<std::string, LessonWork> works_;
};

}  // namespace wf::studio
