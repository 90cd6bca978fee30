#pragma once

#include <string>
#include <string_view>

#include "launch/statistics.hpp"

namespace wf {

/// A bound on one of `check`'s statistics, written `sectors_per_store <= 4`.
struct Goal {
    std::string statistic;
    bool at_most = true;
    double limit = 0;
    int line = 0;  ///< Of its `@goal`; 0 in a lesson.

    double measured(const Statistics& statistics) const;
    bool met(const Statistics& statistics) const;
    /// `Sectors a store: 32 (goal: at most 4)`.
    std::string in_words(const Statistics& statistics) const;
    /// What usually brings the statistic within the limit.
    std::string_view advice() const;
};

/// Throws an Error that shows the expected form.
Goal parse_goal(std::string_view line);

}  // namespace wf
