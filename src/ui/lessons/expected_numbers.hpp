#pragma once

#include "check/grading/results.hpp"
#include "inspect/report.hpp"

namespace wf::ui {

/// An array that a lesson asks for, as cells with numbers. Of one that does not fit, it shows the start and says so.
/// The cells that `report`, which may be null, found to differ in the learner's array are outlined.
void expected_numbers(const check::Result& result, const inspect::Report* report);

}  // namespace wf::ui
