#pragma once

#include <string>

#include "inspect/report.hpp"

namespace wf::inspect {

/// Whether the scene was held to a reference, so that its report carries a verdict.
enum class Graded { no, yes };

// Each ends in a newline.
/// Findings as a compiler would list them, then the launch and the statistics, which call for `statistics_caveat`.
std::string to_text(const Report& report, Graded graded);
/// One line.
std::string to_json(const Report& report, Graded graded);
std::string csv_header();
std::string to_csv(const Report& report);

/// `2,352 pixels`; empty for a kind with no count.
std::string count_text(const Finding& finding);
/// The fix, with the line on which to make it if that is another.
std::string fix_text(const Finding& finding);

}  // namespace wf::inspect
