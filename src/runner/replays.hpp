#pragma once

#include <optional>
#include <stop_token>

#include "inspect/maps/write_map.hpp"
#include "runner/run.hpp"

namespace wf::runner {

/// A kept launch, ready to be run again. Each of its arrays is the `memory` of the same index.
LaunchSequence sequence_of(const Run& run, const recording::KeptLaunch& kept);

/// Watches where the launch writes. An array that it writes row by row gets that shape, and one that it fills becomes
/// an output. Returns the maps as they were before that. Throws as `inspect::observe` does.
std::vector<inspect::WriteMap> observe_shapes(LaunchSequence& sequence, const std::stop_token& stop);

}  // namespace wf::runner
