#pragma once

#include "launch/statistics.hpp"

namespace wf::ui {

/// The totals of two versions side by side, with their ratios. Each row is a landmark, such as `total/Barriers`.
void totals_table(const Statistics& a, const Statistics& b);

}  // namespace wf::ui
