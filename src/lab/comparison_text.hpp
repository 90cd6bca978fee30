#pragma once

#include <string>

#include "lab/compare.hpp"

namespace wf::lab {

/// Whether the results agree, as a sentence.
std::string agreement_text(const Comparison& comparison);

// Each ends in a newline.
/// The two launches, a table of their totals, and whether their results agree.
std::string to_text(const Comparison& comparison);
/// One line.
std::string to_json(const Comparison& comparison);

}  // namespace wf::lab
