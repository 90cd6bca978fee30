#include "diagram/pointing.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "diagram/caption.hpp"

namespace wf::diagram {
namespace {

/// With the launch that is shown, where there are several.
inspect::Selection within_launch(const Snapshot& snapshot) {
    if (snapshot.survey().numbering().grids().size() == 1) return {};
    return {.launch = snapshot.trace().launch};
}

void point_at_cell(const Snapshot& snapshot, const PlacedSheet& placed, std::uint32_t number, Pointed& pointed) {
    const inspect::Grid& grid = snapshot.grid();
    inspect::Selection& selection = pointed.selection;
    if (placed.kind == PlacedSheet::Kind::blocks) {
        selection.block = index_in(grid.shape.grid, number);
        pointed.words = block_in_words(grid, number);
    } else if (placed.kind == PlacedSheet::Kind::threads) {
        selection.block = snapshot.history().block;
        selection.thread = number;
        pointed.words =
            fmt::format("{}: lane {} of warp {}", snapshot.survey().numbering().name(snapshot.first_thread() + number),
                        number % warp_size, number / warp_size);
    } else {
        const ArrayState* state = snapshot.find(placed.array);
        for (const Rung& rung : snapshot.ladder(placed.array))
            if (rung.phase + 1 == placed.step) state = &rung.state;
        selection.cell = {placed.array, number};
        if (state->array->space == ptx::Space::shared) selection.block = snapshot.history().block;
        pointed.step = placed.step;
        pointed.words = element_with_value(*state, number);
    }
}

}  // namespace

Pointed point_at(const Diagram& diagram, Point place) {
    const Snapshot& snapshot = *diagram.snapshot;
    Pointed pointed{.selection = within_launch(snapshot)};
    for (const Label& line : diagram.lines)
        if (line.area.contains(place)) pointed.line = static_cast<int>(line.number);
    for (const Label& warp : diagram.warps) {
        if (!warp.area.contains(place)) continue;
        pointed.area = warp.area;
        pointed.words = fmt::format("warp {}", warp.number);
        pointed.selection.block = snapshot.history().block;
        pointed.selection.warp = warp.number;
    }
    for (const PlacedSheet& placed : diagram.sheets) {
        if (!placed.reach.contains(place)) continue;
        const Sheet& sheet = placed.sheet;
        pointed.sheet = &sheet;
        // A bar stands for the cell under it.
        const std::optional<std::size_t> number = sheet.number_at({place.x, std::max(place.y, sheet.frame.top)});
        if (!number) continue;
        pointed.area = sheet.area_of(*number).grown(0.5F).within(sheet.frame);
        point_at_cell(snapshot, placed, static_cast<std::uint32_t>(*number), pointed);
    }
    return pointed;
}

void click(const Diagram& diagram, const Pointed& pointed, MemoryView& view) {
    const Snapshot& snapshot = *diagram.snapshot;
    if (pointed.line != 0) view.line = view.line == pointed.line ? 0 : pointed.line;
    if (pointed.area.empty()) return;
    const bool again =
        pointed.selection == snapshot.trace().selection && (!pointed.step || pointed.step == snapshot.step());
    view.select = to_string(again ? within_launch(snapshot) : pointed.selection, snapshot.survey());
    if (pointed.step) view.step = pointed.step;
}

void set_zoom(MemoryView& view, const Zoom& zoom) {
    std::erase_if(view.zooms, [&](const Zoom& other) { return other.name == zoom.name; });
    if (zoom.scale > 1.001) view.zooms.push_back(zoom);
}

Tour::Tour(const Snapshot& snapshot)
    : survey_(snapshot.shared_survey()),
      selection_(within_launch(snapshot)),
      grid_(snapshot.grid().shape.grid),
      of_steps_(snapshot.last_step() > 1 || snapshot.grid().blocks() == 1 || snapshot.step()),
      stops_(of_steps_ ? snapshot.last_step() + 1 : snapshot.grid().blocks()) {
    if (of_steps_)
        position_ = snapshot.step();
    else if (snapshot.has_focus())
        position_ = snapshot.block_number();
}

void Tour::go_to(std::size_t stop, MemoryView& view) const {
    stop = std::min(stop, stops_ - 1);
    if (of_steps_) {
        view.step = stop;
        return;
    }
    inspect::Selection selection = selection_;
    selection.block = index_in(grid_, stop);
    view.select = to_string(selection, *survey_);
}

}  // namespace wf::diagram
