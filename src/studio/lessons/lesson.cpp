#include "studio/lessons/lesson.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <utility>

#include "core/error.hpp"
#include "core/files.hpp"
#include "core/resources.hpp"
#include "core/text.hpp"
#include "scene/directives.hpp"
#include "scene/source.hpp"

namespace wf::studio {
namespace {

class LessonReader {
  public:
    explicit LessonReader(Lesson& lesson) : lesson_(lesson) {}

    void read(std::string_view line) {
        const std::string_view words = trim(line);
        if (words.starts_with("```")) {
            if (section_ != "start" && section_ != "solution")
                throw Error("A code block belongs under Start or Solution.");
            fenced_ = !fenced_;
        } else if (fenced_) {
            (section_ == "start" ? lesson_.start : lesson_.solution).append(line.substr(0, line.find('\r'))) += '\n';
        } else if (words.starts_with("## ")) {
            section_ = lowercase(trim(words.substr(3)));
            if (section_ != "topic" && section_ != "hint" && section_ != "goals" && section_ != "start" &&
                section_ != "solution") {
                throw Error(fmt::format("'{}' is not a section. Use Topic, Hint, Goals, Start and Solution.",
                                        trim(words.substr(3))));
            }
        } else if (words.starts_with("# ") && lesson_.title.empty()) {
            lesson_.title = trim(words.substr(2));
        } else if (!words.empty()) {
            read_words(words);
        }
        after_blank_ = words.empty();
    }

  private:
    static void extend(std::string& paragraph, std::string_view words) {
        paragraph.append(paragraph.empty() ? "" : " ").append(words);
    }

    void read_words(std::string_view words) {
        if (section_.empty()) {
            if (after_blank_ || lesson_.paragraphs.empty()) lesson_.paragraphs.emplace_back();
            extend(lesson_.paragraphs.back(), words);
        } else if (section_ == "topic") {
            extend(lesson_.topic, words);
        } else if (section_ == "hint") {
            extend(lesson_.hint, words);
        } else if (section_ == "goals") {
            lesson_.goals.push_back(parse_goal(words.substr(words.starts_with('-') || words.starts_with('*') ? 1 : 0)));
        } else {
            throw Error("Put the kernel between two lines of ```.");
        }
    }

    Lesson& lesson_;
    std::string section_;
    bool fenced_ = false;
    bool after_blank_ = false;
};

/// The code and the directives, with no spaces.
std::string what_counts_in(std::string_view text) {
    std::string kept;
    for (const Token& token : tokenize(text)) {
        const std::string_view words = token.kind == Token::Kind::comment ? scene::comment_text(token) : token.text;
        if (token.kind != Token::Kind::comment || words.starts_with('@')) kept += words;
    }
    std::erase(kept, ' ');
    return kept;
}

}  // namespace

bool is_solution(const Lesson& lesson, std::string_view text) {
    return what_counts_in(text) == what_counts_in(lesson.solution);
}

std::vector<SolutionLine> solution_changes(const Lesson& lesson) {
    const std::vector<std::string_view> start = split(lesson.start, "\n");
    std::vector<SolutionLine> changes;
    auto unmatched = start.begin();
    int number = 0;
    for (const std::string_view line : split(lesson.solution, "\n")) {
        ++number;
        if (trim(line).empty()) continue;
        const auto same = std::find(unmatched, start.end(), line);
        if (same == start.end())
            changes.push_back({number, trim(line)});
        else
            unmatched = same + 1;
    }
    return changes;
}

Lesson parse_lesson(std::string key, std::string_view text) {
    Lesson lesson{.key = std::move(key)};
    if (text.starts_with("\uFEFF")) text.remove_prefix(3);
    LessonReader reader(lesson);
    int number = 0;
    try {
        for (const std::string_view line : split(text, "\n")) {
            ++number;
            reader.read(line);
        }
    } catch (const Error& error) {
        throw Error(fmt::format("{}:{}: {}", lesson.key, number, error.what()));
    }
    if (lesson.title.empty() || lesson.start.empty() || lesson.solution.empty()) {
        throw Error(
            fmt::format("{}: A lesson needs a '# ' title, and a code block under each of '## Start' and '## Solution'.",
                        lesson.key));
    }
    if (lesson.topic.empty()) lesson.topic = "Other lessons";
    return lesson;
}

Lesson read_lesson(const std::filesystem::path& path) {
    return parse_lesson(std::filesystem::absolute(path).string(), read_file(path, scene::max_source_bytes));
}

std::vector<Lesson> built_in_lessons() {
    std::vector<Lesson> lessons;
    for (const Resource& file : resources_under("kernels/lessons/")) {
        // The number only sets the order, so that progress survives a lesson being put in between.
        const std::string_view name = file.stem();
        lessons.push_back(parse_lesson(std::string(name.substr(name.find('_') + 1)), file.content));
    }
    return lessons;
}

}  // namespace wf::studio
