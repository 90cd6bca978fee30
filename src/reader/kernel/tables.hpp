#pragma once

#include <vector>

#include "reader/context.hpp"

namespace wf::reader {

/// Fills the arrays of a picture's launches whose contents could not be worked out, where something better than zeros
/// can stand in. The arguments must be bound.
/// Returns those that may be a filter's weights, as `OpenQuestions::tables`.
std::vector<std::string> stand_in_for_tables(const Reading& reading, const std::vector<Call>& calls);

/// As `OpenQuestions::unfilled`.
std::vector<std::string> unfilled_arrays(const Reading& reading, const std::vector<Call>& calls);

}  // namespace wf::reader
