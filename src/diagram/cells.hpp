#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <span>
#include <string>

#include "diagram/sheet.hpp"
#include "diagram/style.hpp"

namespace wf::diagram {

/// What the cells of a sheet look like. Each function takes a cell's number.
struct CellLook {
    /// A cell with an alpha of 0 is drawn as an empty box.
    std::function<Rgba(std::size_t)> colour;
    /// In about that many digits. It may have several lines.
    std::function<std::string(std::size_t, int)> text;
    /// Those that must show however small the cells are.
    std::span<const std::uint32_t> marked;
    /// If it is set, a line runs between neighbours for which it differs.
    std::function<std::uint32_t(std::size_t)> group;
    double cells_in_group = 1;  ///< Roughly.
};

/// Boxes with their texts, once those fit. Cells that are smaller than a pixel are sampled.
void draw_cells(Drawing& drawing, const Sheet& sheet, const CellLook& look, const Style& style);

/// A frame around the cell that is large enough to be found.
void ring_cell(Drawing& drawing, const Sheet& sheet, std::size_t number, const Style& style);

/// The indices of as many columns as fit, with their middles at the height `y`.
void label_columns(Drawing& drawing, const Sheet& sheet, float y, const Style& style);
/// Over each slice of something in 3D. `form` has `{}` for its index.
void label_slices(Drawing& drawing, const Sheet& sheet, const Style& style, std::string_view form);
/// Left of the frame.
void label_rows(Drawing& drawing, const Sheet& sheet, const Style& style);
/// The room that those take.
float row_labels_width(const SheetShape& shape, const Style& style);

}  // namespace wf::diagram
