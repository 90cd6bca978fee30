#pragma once

#include <span>

#include "diagram/arrangement.hpp"
#include "diagram/diagram.hpp"

// An array of one dimension: a row of cells under a bar chart, or a ladder with a row for each round.
namespace wf::diagram {

/// What the rows of one diagram have in common.
struct RowSettings {
    float most_cells = 0;  ///< A longer row gets narrower cells than the others.
    float margin = 0;      ///< On the left, for the names of the lines.
    float bars = 0;        ///< Their height.
    float rung_gap = 0;    ///< Between a ladder's rows, where its lines run.

    /// Shares out that much more height.
    void spread(float spare, std::span<const ArrayState* const> states, const Snapshot& snapshot, const Style& style);
};

/// Rows that are `stacked` have the whole width to themselves.
RowSettings row_settings(const Snapshot& snapshot, const Style& style, bool stacked);

Need row_need(const ArrayState& state, const RowSettings& settings, const Snapshot& snapshot, const Style& style);

void draw_row(Diagram& diagram, const ArrayState& state, Area area, float unit, const RowSettings& settings,
              const DiagramOptions& options);

}  // namespace wf::diagram
