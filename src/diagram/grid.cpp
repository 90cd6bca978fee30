#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "core/text.hpp"
#include "diagram/caption.hpp"
#include "diagram/cells.hpp"
#include "diagram/parts.hpp"

namespace wf::diagram {
namespace {

/// `4 × 4`, with only as many sides as the shape has.
std::string sides_of(Dim3 shape) {
    std::string text = fmt::format("{}", fmt::group_digits(shape.x));
    if (shape.y > 1 || shape.z > 1) text += fmt::format(" × {}", shape.y);
    return shape.z > 1 ? text + fmt::format(" × {}", shape.z) : text;
}

/// `1,0`. A slice has its z over it.
std::string index_of(std::size_t number, Dim3 shape) {
    const Dim3 index = index_in(shape, number);
    return shape.y > 1 || shape.z > 1 ? fmt::format("{},{}", index.x, index.y) : std::to_string(index.x);
}

float heading_height(const Style& style) { return std::round(2.3F * style.em); }

/// The size of the cells when the shape is given that area, with its heading.
float cell_in(const SheetShape& shape, Area area, const Style& style) {
    return std::min({(area.width() - style.em) / static_cast<float>(shape.width()),
                     (area.height() - heading_height(style) - 0.8F * style.em) / static_cast<float>(shape.height()),
                     2.4F * style.em});
}

class GridPart {
  public:
    GridPart(Diagram& diagram, const DiagramOptions& options)
        : diagram_(diagram),
          snapshot_(*diagram.snapshot),
          style_(diagram.style),
          options_(options),
          grid_(snapshot_.grid()),
          blocks_(SheetShape::of(grid_.shape.grid, 16)),
          threads_(SheetShape::of(grid_.shape.block, warp_size)) {}

    void draw(Area area) {
        const auto [for_blocks, for_threads] = share(area);
        draw_blocks(for_blocks);
        draw_threads(for_threads);
    }

  private:
    float warps_height() const { return std::round(1.5F * style_.em); }

    /// Side by side or below each other, whichever gives the larger cells.
    std::pair<Area, Area> share(Area area) const {
        std::pair<Area, Area> best;
        float best_score = -1;
        for (const bool beside : {true, false}) {
            for (const float part : {0.3F, 0.4F, 0.5F, 0.6F}) {
                Area second = area;
                const Area first = beside ? second.cut_left(part * area.width()) : second.cut_top(part * area.height());
                beside ? second.cut_left(0.6F * style_.em) : second.cut_top(0.2F * style_.em);
                Area cells = second;
                cells.cut_bottom(warps_height());
                // Threads have the longer labels, and are more often clicked.
                const float thread = std::max(cell_in(threads_, cells, style_), 0.0F);
                const float score = thread * thread * std::max(cell_in(blocks_, first, style_), 0.0F) *
                                    (first.width() < 5 * style_.em ? 0.1F : 1);
                if (score <= best_score) continue;
                best_score = score;
                best = {first, second};
            }
        }
        return best;
    }

    Sheet place(const char* name, const SheetShape& shape, Area area, const std::string& title,
                const std::string& detail) {
        const float cell = cell_in(shape, area, style_);
        const Area heading = area.cut_top(heading_height(style_));
        const Lettering large = style_.title(0.85F);
        diagram_.drawing.write(large.shortened(title, heading.width()), {heading.left, heading.top + 0.55F * style_.em},
                               large);
        diagram_.drawing.write(style_.small().shortened(detail, heading.width()),
                               {heading.left, heading.top + 1.5F * style_.em}, style_.small());
        const float whole = cell > 8 ? std::floor(cell) : std::max(cell, 0.0F);
        // Cells too small for their own indices have them along the edges.
        if (has_edge_labels(shape, whole)) {
            area.cut_left(style_.em);
            area.cut_top(0.8F * style_.em);
        }
        area = area.within({area.left, area.top, area.left + whole * static_cast<float>(shape.width()),
                            area.top + whole * static_cast<float>(shape.height())});
        const Sheet sheet(name, shape, area, Sheet::Cells::square, options_.view.zooms);
        if (sheet.frame.empty()) return sheet;
        if (has_edge_labels(shape, whole)) {
            label_columns(diagram_.drawing, sheet, area.top - 0.45F * style_.em, style_);
            if (shape.rows > 1) label_rows(diagram_.drawing, sheet, style_);
        }
        label_slices(diagram_.drawing, sheet, style_, "z = {}");
        return sheet;
    }

    bool is_wrapped(const SheetShape& shape) const {
        return shape.columns != (&shape == &blocks_ ? grid_.shape.grid : grid_.shape.block).x;
    }

    bool has_edge_labels(const SheetShape& shape, float cell) const {
        const Dim3 sides = &shape == &blocks_ ? grid_.shape.grid : grid_.shape.block;
        return !is_wrapped(shape) && 0.84F * cell < style_.least_em() * text_width(index_of(shape.count - 1, sides));
    }

    void draw_blocks(Area area) {
        const Dim3 shape = grid_.shape.grid;
        const Sheet sheet =
            place("gridDim", blocks_, area, "Grid", sides_of(shape) + (grid_.blocks() == 1 ? " block" : " blocks"));
        const CellLook look{
            .colour = [&](std::size_t block) { return style_.marked(style_.grey(0.2F), snapshot_.blocks().at(block)); },
            .text = [&](std::size_t block, int) { return index_of(block, shape); },
            .marked = snapshot_.blocks().marked(),
            .group = [](std::size_t block) { return static_cast<std::uint32_t>(block); }};
        draw_cells(diagram_.drawing, sheet, look, style_);
        ring_cell(diagram_.drawing, sheet, snapshot_.block_number(), style_);
        diagram_.sheets.push_back({.sheet = sheet, .kind = PlacedSheet::Kind::blocks, .reach = sheet.frame});
    }

    bool is_spare(std::size_t thread) const {
        return !snapshot_.arrays().empty() &&
               !snapshot_.survey().touches_memory(snapshot_.first_thread() + static_cast<inspect::ThreadId>(thread));
    }

    Rgba warp_shade(std::size_t warp) const { return style_.grey(warp % 2 == 0 ? 0.2F : 0.34F); }

    void draw_threads(Area area) {
        const Dim3 shape = grid_.shape.block;
        std::size_t spare = 0;
        for (std::size_t thread = 0; thread < grid_.block_threads; ++thread) spare += is_spare(thread) ? 1 : 0;
        Area warps = area.cut_bottom(warps_height());
        const Sheet sheet =
            place("blockDim", threads_, area, capitalised(block_in_words(grid_, snapshot_.block_number())),
                  fmt::format("{} thread{}{}", sides_of(shape), grid_.block_threads == 1 ? "" : "s",
                              spare == 0 ? ""
                                         : fmt::format(", {} {} (hollow)", spare,
                                                       snapshot_.can_help_unseen() ? "with no access" : "spare")));
        const CellLook look{.colour =
                                [&](std::size_t thread) {
                                    return is_spare(thread) ? Rgba{0, 0, 0, 0}
                                                            : style_.marked(warp_shade(thread / warp_size),
                                                                            snapshot_.threads().at(thread));
                                },
                            .text = [&](std::size_t thread, int) { return index_of(thread, shape); },
                            .marked = snapshot_.threads().marked()};
        draw_cells(diagram_.drawing, sheet, look, style_);
        if (const auto thread = snapshot_.trace().selection.thread) ring_cell(diagram_.drawing, sheet, *thread, style_);
        diagram_.sheets.push_back({.sheet = sheet, .kind = PlacedSheet::Kind::threads, .reach = sheet.frame});
        warps.top = std::max(sheet.frame.bottom, sheet.frame.top) + 0.4F * style_.em;
        draw_warps(warps.cut_top(std::round(1.05F * style_.em)));
    }

    void draw_warps(Area area) {
        Drawing& drawing = diagram_.drawing;
        area.left =
            drawing.write(grid_.block_warps == 1 ? "warp" : "warps", {area.left, area.centre().y}, style_.small()) +
            0.3F * style_.em;
        const float width = std::min(area.width() / static_cast<float>(grid_.block_warps), 1.3F * style_.em);
        for (std::uint32_t warp = 0; warp < grid_.block_warps; ++warp) {
            Area box = area.cut_left(width);
            diagram_.warps.push_back({box, warp});
            box.cut_right(1);
            Mark mark = Mark::none;
            for (std::uint32_t thread = warp * warp_size;
                 thread < std::min((warp + 1) * warp_size, grid_.block_threads); ++thread)
                mark = std::max(mark, snapshot_.threads().at(thread));
            const Rgba colour = style_.marked(warp_shade(warp), mark);
            drawing.fill(box, colour);
            if (snapshot_.trace().selection.warp == warp) drawing.outline(box, style_.bold(), style_.ink.title);
            const Lettering lettering{style_.small().em, ink_on(colour), Face::regular, 0.5F};
            if (lettering.width(std::to_string(grid_.block_warps - 1)) < box.width())
                drawing.write(std::to_string(warp), box.centre(), lettering);
        }
        if (const std::uint32_t used = grid_.block_threads % warp_size; used != 0) {
            const std::string note =
                fmt::format("{}{} of 32 lanes", grid_.block_warps == 1 ? "has " : "the last has ", used);
            if (style_.small().width(note) < area.width() - 0.3F * style_.em)
                drawing.write(note, {area.left + 0.3F * style_.em, area.centre().y}, style_.small());
        }
    }

    Diagram& diagram_;
    const Snapshot& snapshot_;
    const Style& style_;
    const DiagramOptions& options_;
    const inspect::Grid& grid_;
    SheetShape blocks_;
    SheetShape threads_;
};

}  // namespace

void draw_grid(Diagram& diagram, Area area, const DiagramOptions& options) { GridPart(diagram, options).draw(area); }

}  // namespace wf::diagram
