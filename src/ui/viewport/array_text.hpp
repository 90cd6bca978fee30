#pragma once

#include <imgui.h>
#include <string>
#include "launch/array.hpp"
#include "picture/cell_text.hpp"
#include "picture/colormap.hpp"

// How the window writes arrays and their elements.
namespace wf::ui {

/// What follows an element's name where the views show only the first `channels` numbers of it, such as `.mass` or
/// `.x`.
std::string shown_part_of(const Array& array, int channels);

/// Black or white, whichever has more contrast with that colour.
ImU32 ink_on(Rgba background);

/// What stands beside a row of `view_size(array)`: its index, its two indices as in `1,3` in a 3D array, or the number
/// of its first element where the elements are wrapped. Empty for a 1D array in one row.
std::string row_label(const Array& array, int row);
/// What stands over a column: its index, or `+3` where the elements are wrapped.
std::string column_label(const Array& array, int column);

}  // namespace wf::ui
