#pragma once

#include <string>
#include <string_view>

#include <nlohmann/json_fwd.hpp>
#include "inspect/report.hpp"

namespace wf::check {

/// Whether the scene was held to a reference, so that its report carries a verdict.
enum class Graded { no, yes };

/// To be said once, where any report has `has_host_code`.
inline constexpr std::string_view host_code_caveat =
    "Host code was not checked: only the kernels were run. --run checks it too.";

// Each ends in a newline.
/// Findings as a compiler would list them, then the launch and the statistics, which call for `statistics_caveat`.
std::string to_text(const inspect::Report& report, Graded graded);
/// One line.
std::string to_json(const inspect::Report& report, Graded graded);
/// What `to_json` writes, and its `stats`.
nlohmann::ordered_json json_of(const inspect::Report& report, Graded graded);
nlohmann::ordered_json json_of(const Statistics& statistics);
std::string csv_header();
std::string to_csv(const inspect::Report& report, Graded graded);

/// `c float[20][28], grid 4x3, block 8x8`. The report must have a launch.
std::string launch_text(const inspect::Report& report);
/// `2,352 pixels`; empty for a kind with no count.
std::string count_text(const inspect::Finding& finding);
/// The fix, with the line on which to make it if that is another.
std::string fix_text(const inspect::Finding& finding);

}  // namespace wf::check
