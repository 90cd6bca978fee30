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
#include "scene/source.hpp"

namespace wf::studio {
namespace {

struct GoalStatistic {
    std::string_view name;
    std::string_view words;
    double (*read)(const inspect::Statistics&);
};

template <auto member>
double statistic_value(const inspect::Statistics& statistics) {
    return static_cast<double>(statistics.*member);
}

constexpr auto goal_statistics = std::to_array<GoalStatistic>({
    {"threads", "Threads", statistic_value<&inspect::Statistics::threads>},
    {"divergent_warps", "Divergent warps", statistic_value<&inspect::Statistics::divergent_warps>},
    {"sectors_per_store", "Sectors a store", statistic_value<&inspect::Statistics::sectors_per_store>},
    {"sectors_per_load", "Sectors a load", statistic_value<&inspect::Statistics::sectors_per_load>},
    {"instructions_per_thread", "Instructions a thread",
     statistic_value<&inspect::Statistics::instructions_per_thread>},
    {"shared_accesses", "Shared-memory accesses", statistic_value<&inspect::Statistics::shared_accesses>},
    {"bank_conflicts", "Bank conflicts", statistic_value<&inspect::Statistics::bank_conflicts>},
    {"barriers", "Barriers", statistic_value<&inspect::Statistics::barriers>},
    {"global_atomics", "Global atomics", statistic_value<&inspect::Statistics::global_atomics>},
    {"global_loads", "Global loads", statistic_value<&inspect::Statistics::global_loads>},
});

const GoalStatistic& goal_statistic(std::string_view name) {
    const auto found = std::ranges::find(goal_statistics, name, &GoalStatistic::name);
    if (found != goal_statistics.end()) return *found;
    std::array<std::string_view, goal_statistics.size()> names;
    std::ranges::transform(goal_statistics, names.begin(), &GoalStatistic::name);
    throw Error(fmt::format("There is no statistic '{}'. Choose from {}.", name, fmt::join(names, ", ")));
}

LessonGoal parse_goal(std::string_view line) {
    if (line.starts_with('-') || line.starts_with('*')) line.remove_prefix(1);
    const bool at_most = line.find("<=") != std::string_view::npos;
    const auto sides = split(line, at_most ? "<=" : ">=");
    const auto limit = to_number<double>(sides.back());
    if (sides.size() != 2 || !limit) throw Error("Write a goal as STATISTIC <= NUMBER or STATISTIC >= NUMBER.");
    return {std::string(goal_statistic(trim(sides.front())).name), at_most, *limit};
}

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
            if (section_ != "hint" && section_ != "goals" && section_ != "start" && section_ != "solution") {
                throw Error(
                    fmt::format("'{}' is not a section. Use Hint, Goals, Start and Solution.", trim(words.substr(3))));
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
        } else if (section_ == "hint") {
            extend(lesson_.hint, words);
        } else if (section_ == "goals") {
            lesson_.goals.push_back(parse_goal(words));
        } else {
            throw Error("Put the kernel between two lines of ```.");
        }
    }

    Lesson& lesson_;
    std::string section_;
    bool fenced_ = false;
    bool after_blank_ = false;
};

}  // namespace

double LessonGoal::measured(const inspect::Statistics& statistics) const {
    return goal_statistic(statistic).read(statistics);
}

bool LessonGoal::met(const inspect::Statistics& statistics) const {
    return at_most ? measured(statistics) <= limit : measured(statistics) >= limit;
}

std::string LessonGoal::in_words(const inspect::Statistics& statistics) const {
    const std::string goal =
        at_most && limit == 0 ? "none" : fmt::format("at {} {}", at_most ? "most" : "least", limit);
    return fmt::format("{}: {} (goal: {})", goal_statistic(statistic).words,
                       std::round(measured(statistics) * 100) / 100, goal);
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
