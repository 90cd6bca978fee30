#pragma once

#include "inspect/inspection.hpp"
#include "inspect/maps/slow_motion.hpp"
#include "studio/export/annotator.hpp"

namespace wf::studio {

/// Whether the overlay takes a whole inspection, rather than just the map of who wrote each element.
constexpr bool needs_inspection(Overlay overlay) { return overlay >= Overlay::instructions; }

/// Blocks, warps or threads, with the spare threads past the array's edge.
Annotation draw_grid_overlay(const inspect::WriteMap& writes, Overlay overlay);
/// A map of costs, or the findings, over the named array. `chosen` narrows the findings to one kind.
Annotation draw_inspection_overlay(const inspect::Inspection& inspection, std::string_view array, Overlay overlay,
                                   std::optional<inspect::Kind> chosen = {});
/// Hides what is not painted yet. `under` shows on the rest.
Annotation draw_slow_motion(const inspect::SlowMotion& motion, std::uint32_t position, const Annotation& under);

/// `Block (3, 1), warp 5`, or what stands in for it at the start.
std::string describe_position(const inspect::SlowMotion& motion, std::uint32_t position);

}  // namespace wf::studio
