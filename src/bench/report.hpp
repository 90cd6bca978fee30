#pragma once

#include <functional>
#include <optional>
#include <string>
#include <vector>

namespace wf::bench {

struct SpeedGoal {
    enum class Bound { at_most, at_least };

    Bound bound = Bound::at_most;
    double limit = 0;
    /// It measures the host rather than us, so only the JSON has it, for scripts that read it there.
    bool json_only = false;

    bool met_by(double value) const { return bound == Bound::at_most ? value <= limit : value >= limit; }
};

inline SpeedGoal at_most(double limit) { return {SpeedGoal::Bound::at_most, limit}; }
inline SpeedGoal at_least(double limit) { return {SpeedGoal::Bound::at_least, limit}; }

inline SpeedGoal json_only(SpeedGoal goal) { return {goal.bound, goal.limit, true}; }

/// A measurement, or a ratio of two from the same run.
struct Measurement {
    std::string id;  ///< Stable, for scripts: `ripple_over_floor`.
    std::string label;
    double value = 0;
    std::string unit;  ///< `us`, `ms`, `x`, `fps` or `MB`.
    std::optional<SpeedGoal> goal;
};

struct BenchSection {
    std::string name;     ///< What `--only` takes. The runner fills it in.
    std::string title;    ///< What was measured, and on which device.
    std::string skipped;  ///< Why there are no rows.
    std::vector<Measurement> rows;
};

struct Options {
    /// Tiny pictures and few repeats: proves that the benchmark runs, and measures nothing useful.
    bool quick = false;
};

/// Of an even number of values, the larger of the middle two.
double median(std::vector<double> values);

/// The median wall time of each piece of work, in seconds. After a warm-up they take turns, so that a busy moment
/// of the machine falls on all alike.
std::vector<double> median_seconds(const std::vector<std::function<void()>>& work, int repeats);

/// How far the work raises the process's resident memory, at its highest.
double peak_megabytes_added(const std::function<void()>& work);

std::string to_text(const BenchSection& section);
std::string to_json(const std::vector<BenchSection>& sections);

}  // namespace wf::bench
