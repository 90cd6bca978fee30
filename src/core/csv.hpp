#pragma once

#include <string>
#include <string_view>

namespace wf {

/// Text as one cell on one line, quoted if it has to be. It may come from a learner, so it never starts a
/// spreadsheet's formula.
std::string csv_cell(std::string_view text);

}  // namespace wf
