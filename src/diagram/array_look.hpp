#pragma once

#include <string>

#include "diagram/cells.hpp"
#include "diagram/diagram.hpp"

namespace wf::diagram {

/// Pictures keep their colours until something is selected, and other values are shades of grey, so that the marks
/// stand out. It refers to the state, the snapshot and the style.
CellLook look_of(const ArrayState& state, const Sheet& sheet, const Diagram& diagram, const View& colours);

/// `int[8][12]`, `shared int[4][4]`, or `float[] (shape guessed)`.
std::string kind_of(const inspect::SurveyedArray& array);

/// Rings the selected cell, if it is in that array.
void ring_selection(Diagram& diagram, const Sheet& sheet, std::uint32_t array);

}  // namespace wf::diagram
