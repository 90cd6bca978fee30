#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <span>
#include <string>

#include "launch/array.hpp"
#include "picture/drawing.hpp"
#include "picture/view.hpp"

namespace wf::diagram {

/// A column and a row of a sheet, gaps included.
struct Spot {
    std::int64_t x = 0;
    std::int64_t y = 0;
};

/// How numbered things lie in rows and columns. The slices of something in 3D lie side by side, with one empty column
/// between them and one empty row over each.
struct SheetShape {
    std::size_t count = 1;  ///< The last row may be short.
    std::int64_t columns = 1;
    std::int64_t rows = 1;
    std::int64_t slices = 1;
    std::int64_t across = 1;  ///< Slices side by side.
    bool flip = false;        ///< Row 0 is at the bottom.

    static SheetShape of(const Array& array);
    /// One of a single row is wrapped after `longest_row` or, if it is very long, into about a square.
    static SheetShape of(Dim3 shape, std::int64_t longest_row);

    std::int64_t width() const { return across * (columns + 1) - 1; }
    std::int64_t height() const { return slices == 1 ? rows : divide_up(slices, across) * (rows + 1); }
    Spot spot_of(std::size_t number) const;
    std::optional<std::size_t> number_at(Spot spot) const;
};

/// Cells on the screen: an array's elements, a grid's blocks or a block's threads.
struct Sheet {
    enum class Cells : std::uint8_t { square, one_row };

    /// At a scale of 1 the cells fill `room` one way, and the frame shrinks around them. Those of `one_row` fill it
    /// both ways, and only grow wider.
    Sheet(std::string its_name, SheetShape its_shape, Area room, Cells kind, std::span<const Zoom> zooms);

    std::string name;  ///< As a `Zoom` has it.
    SheetShape shape;
    Cells cells;
    Area frame;
    double scale = 1;
    double cell_width = 1;
    double cell_height = 1;
    double left = 0;  ///< Of the first column, which may lie far outside the frame.
    double top = 0;

    Area area_at(Spot spot) const;
    Area area_of(std::size_t number) const { return area_at(shape.spot_of(number)); }
    Spot spot_at(Point point) const;
    std::optional<std::size_t> number_at(Point point) const;
    /// The first that shows in the frame, and one past the last.
    Spot first_visible() const;
    Spot end_visible() const;

    /// What lies under `anchor` stays there. A cell grows no wider than `widest_cell`.
    Zoom zoomed(double factor, Point anchor, float widest_cell) const;
    Zoom panned(Point by) const;

  private:
    Zoom placed(double new_scale, double new_left, double new_top) const;
};

}  // namespace wf::diagram
