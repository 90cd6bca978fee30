#pragma once

#include <span>
#include <string>
#include <string_view>

#include "reader/model.hpp"

// Changes to a sheet's text that leave its other bytes alone. Each throws a SceneError if the sheet has a mistake.
namespace wf::reader {

/// With the sliders and points that have a line at the values that `settings` gives them, and with the controls'
/// ranges.
std::string sheet_with_values(std::string_view sheet, std::span<const Control> controls, const Settings& settings = {});

/// With another range for a slider. One that has no line yet gets one, at the top, with the value in `settings`.
std::string sheet_with_range(std::string_view sheet, const Control& control, Range range, const Settings& settings);

}  // namespace wf::reader
