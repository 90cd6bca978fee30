#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "diagram/caption.hpp"
#include "diagram/sheet.hpp"
#include "diagram/snapshot.hpp"

namespace wf::diagram {

struct DiagramOptions {
    Size size;
    Backdrop backdrop;
    float least_em = 12;   ///< Text grows with the size, from this many pixels.
    MemoryView view;       ///< Its selection and step are not read: the snapshot has those.
    View colours;          ///< For arrays that are pictures.
    int pointed_line = 0;  ///< Its lanes take the grid's place, so that nothing else moves.
    bool invites_clicks = false;

    bool operator==(const DiagramOptions&) const = default;
};

/// A sheet, and what its cells are.
struct PlacedSheet {
    enum class Kind : std::uint8_t { array, blocks, threads };

    Sheet sheet;
    Kind kind = Kind::array;
    std::uint32_t array = 0;
    std::optional<std::size_t> step;  ///< Of a ladder's row.
    Area reach;                       ///< The frame, with the bars over it.
};

/// A source line or a warp's label, and its number.
struct Label {
    Area area;
    std::uint32_t number = 0;
};

/// The memory view, drawn, and where its parts lie.
struct Diagram {
    std::shared_ptr<const Snapshot> snapshot;
    Style style;
    Drawing drawing;
    Caption caption;
    std::vector<PlacedSheet> sheets;
    std::vector<Label> lines;
    std::vector<Label> warps;
};

Diagram draw_diagram(std::shared_ptr<const Snapshot> snapshot, const DiagramOptions& options);

/// The lines of the main source on which the step touched an array, and its barrier's. With no step, the line that
/// wrote the selected cell.
std::vector<int> active_lines(const Snapshot& snapshot);

}  // namespace wf::diagram
