#pragma once

#include <optional>
#include <vector>

#include "inspect/edit.hpp"
#include "inspect/source/listing.hpp"
#include "scene/plan.hpp"

// Changes to a launch, in the terms in which the file writes it.
namespace wf::check {

/// Gives the launch that grid, in its `@launch` line or in the host code. A side that follows the picture's size goes
/// on doing so. Empty if the grid is written in no form that we know.
std::vector<Replacement> regrid(const inspect::SourceFile& file, const LaunchShape& shape,
                                const inspect::NeededGrid& needed);

/// Swaps the first two values in the launch's `<<<>>>`, if its grid looks like a block.
std::optional<inspect::Proposal> swapped_launch(const inspect::SourceFile& file, const scene::Launch& launch);

}  // namespace wf::check
