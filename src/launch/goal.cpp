#include "launch/goal.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <array>
#include <cmath>

#include "core/error.hpp"
#include "core/text.hpp"

namespace wf {
namespace {

struct GoalStatistic {
    std::string_view name;
    std::string_view words;
    double (*read)(const Statistics&);
    std::string_view to_lower;
};

template <auto member>
double statistic_value(const Statistics& statistics) {
    return static_cast<double>(statistics.*member);
}

constexpr auto goal_statistics = std::to_array<GoalStatistic>({
    {"threads", "Threads", statistic_value<&Statistics::threads>,
     "Launch fewer threads, and let each loop over several elements."},
    {"divergent_warps", "Divergent warps", statistic_value<&Statistics::divergent_warps>,
     "Let the 32 neighbouring threads of a warp take the same branch."},
    {"sectors_per_store", "Sectors a store", statistic_value<&Statistics::sectors_per_store>,
     "Let neighbouring threads write neighbouring elements."},
    {"sectors_per_load", "Sectors a load", statistic_value<&Statistics::sectors_per_load>,
     "Let neighbouring threads read neighbouring elements."},
    {"instructions_per_thread", "Instructions a thread", statistic_value<&Statistics::instructions_per_thread>,
     "Share the work among more threads, or move it out of the loop."},
    {"shared_accesses", "Shared-memory accesses", statistic_value<&Statistics::shared_accesses>,
     "Keep a value that is used again in a variable."},
    {"bank_conflicts", "Bank conflicts", statistic_value<&Statistics::bank_conflicts>,
     "Let the threads of a warp use different banks, as by making each row of a tile one element longer."},
    {"barriers", "Barriers", statistic_value<&Statistics::barriers>,
     "Keep only the barriers that lie between a write and another thread's read of it."},
    {"global_atomics", "Global atomics", statistic_value<&Statistics::global_atomics>,
     "Combine a block's values in shared memory first, and let one thread add the result."},
    {"global_loads", "Global loads", statistic_value<&Statistics::global_loads>,
     "Load what several threads need once, into shared memory."},
});

const GoalStatistic& goal_statistic(std::string_view name) {
    const auto found = std::ranges::find(goal_statistics, name, &GoalStatistic::name);
    if (found != goal_statistics.end()) return *found;
    std::array<std::string_view, goal_statistics.size()> names;
    std::ranges::transform(goal_statistics, names.begin(), &GoalStatistic::name);
    throw Error(fmt::format("There is no statistic '{}'. Choose from {}.", name, fmt::join(names, ", ")));
}

}  // namespace

Goal parse_goal(std::string_view line) {
    const bool at_most = line.find("<=") != std::string_view::npos;
    const auto sides = split(line, at_most ? "<=" : ">=");
    const auto limit = to_number<double>(sides.back());
    if (sides.size() != 2 || !limit) throw Error("Write a goal as STATISTIC <= NUMBER or STATISTIC >= NUMBER.");
    return {std::string(goal_statistic(trim(sides.front())).name), at_most, *limit};
}

double Goal::measured(const Statistics& statistics) const { return goal_statistic(statistic).read(statistics); }

bool Goal::met(const Statistics& statistics) const {
    return at_most ? measured(statistics) <= limit : measured(statistics) >= limit;
}

std::string_view Goal::advice() const {
    return at_most ? goal_statistic(statistic).to_lower : "The task asks for more of these than the kernel has.";
}

std::string Goal::in_words(const Statistics& statistics) const {
    const std::string goal =
        at_most && limit == 0 ? "none" : fmt::format("at {} {}", at_most ? "most" : "least", limit);
    return fmt::format("{}: {} (goal: {})", goal_statistic(statistic).words,
                       std::round(measured(statistics) * 100) / 100, goal);
}

}  // namespace wf
