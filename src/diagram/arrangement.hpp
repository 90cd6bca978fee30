#pragma once

#include <optional>
#include <span>
#include <vector>

#include "picture/drawing.hpp"

namespace wf::diagram {

/// The room that one array takes: a part that grows with its cells, and a part for its words that does not.
struct Need {
    Point cells;  ///< In cells of the usual size. A long array asks for fewer than it has, and so gets smaller ones.
    Point words;  ///< In pixels.
    float least_width = 0;

    Point at(float unit) const;
};

struct Arrangement {
    float unit = 0;           ///< The usual size of a cell, in pixels.
    std::vector<Area> areas;  ///< For each need.
};

/// How much room there is, and how large a cell may grow.
struct Room {
    Area area;
    float gap = 0;
    float largest_unit = 0;
};

/// In their order, in rows that break wherever that gives the largest cells. A break before `group_start` is preferred.
Arrangement in_rows(std::span<const Need> needs, std::size_t group_start, const Room& room);

/// Below each other, with their left edges in line.
Arrangement in_column(std::span<const Need> needs, const Room& room);

/// The first left of the third and the second above it, so that the rows and columns of a product meet in its result.
/// The others share the corner that is left.
Arrangement as_product(std::span<const Need> needs, const Room& room);

}  // namespace wf::diagram
