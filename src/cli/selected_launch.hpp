#pragma once

#include <cstdint>
#include <string>
#include <string_view>

#include "cli/program_options.hpp"

// Which launch of a whole program's run a selection means.

namespace wf::cli {

/// A run is opened one launch at a time, so the `launch(2).` of a selection is taken off it, and for `--launch 2`.
/// Throws UsageError.
void take_launch_from_selection(std::string& text, std::uint64_t& launch);

/// Of those that were kept: the last that wrote the array, or else the first that was given it, or else the last.
/// Throws Error if there are none.
std::uint64_t launch_for_selection(const runner::Run& run, std::string_view selection);

}  // namespace wf::cli
