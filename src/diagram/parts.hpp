#pragma once

#include "diagram/diagram.hpp"

// The parts of a diagram. Each draws within its area, and adds what can be clicked there.
namespace wf::diagram {

void draw_arrays(Diagram& diagram, Area area, const DiagramOptions& options);

/// The grid's blocks, with one of them opened into its warps and threads.
void draw_grid(Diagram& diagram, Area area, const DiagramOptions& options);

/// The size in which the kernel's source is complete, and as easy to read as `widest` allows.
Point source_size(const Snapshot& snapshot, const Style& style, float widest);
void draw_source(Diagram& diagram, Area area, int chosen_line);

/// One warp's first access to each array on that line, within the step if it has any there.
std::vector<const inspect::WarpAccess*> accesses_on(const Snapshot& snapshot, int line);
/// Those accesses, as lanes against sectors or banks.
void draw_lanes(Diagram& diagram, Area area, int line);

}  // namespace wf::diagram
