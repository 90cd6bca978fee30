#pragma once

#include <string>

namespace wf::ui {

inline constexpr const char* sheet_reference_popup = "sheet reference";

/// The popup that shows what a sheet can hold. Returns what the user has clicked to insert, if anything.
std::string sheet_reference();

}  // namespace wf::ui
