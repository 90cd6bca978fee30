#include "diagram/row.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "diagram/array_look.hpp"
#include "diagram/caption.hpp"

namespace wf::diagram {
namespace {

float name_height(const Style& style) { return std::round(1.25F * style.em); }
float label_height(const Style& style) { return std::round(0.95F * style.em); }
float cell_height(const Style& style) { return std::round(1.4F * style.em); }

bool has_bars(const ArrayState& state, const Snapshot& snapshot) {
    return state.array->count() > 2 && snapshot.ladder(state.index).empty() && !state.array->element.members.empty();
}

/// Empty unless each element has one writer that is worth naming.
std::span<const inspect::ThreadId> writers_of(const ArrayState& state, const Snapshot& snapshot) {
    if (state.array->space != ptx::Space::global || snapshot.is_updated(state.index)) return {};
    // A ladder needs the height more.
    if (std::ranges::any_of(snapshot.arrays(),
                            [&](const ArrayState& any) { return !snapshot.ladder(any.index).empty(); }))
        return {};
    return snapshot.survey().writers(snapshot.trace().launch, state.index);
}

void draw_bars(Drawing& drawing, const ArrayState& state, const Sheet& sheet, Area area, const Style& style) {
    struct Bar {
        float left;
        float right;
        std::size_t element;
        double value;
    };
    std::vector<Bar> bars;
    const auto add = [&](std::size_t element, float left, float right) {
        if (const double value = state.number(element); std::isfinite(value))
            bars.push_back({left, right, element, value});
    };
    const float thinnest = std::max(std::floor(style.em / 20), 1.0F);
    if (sheet.cell_width >= 3 * thinnest) {
        for (std::int64_t x = sheet.first_visible().x; x < sheet.end_visible().x; ++x) {
            const Area cell = sheet.area_at({x, 0});
            const float gap = std::floor(0.16F * cell.width());
            add(static_cast<std::size_t>(x), std::round(cell.left) + gap, std::round(cell.right) - std::max(gap, 1.0F));
        }
    } else {
        for (int column = 0; static_cast<float>(column) * thinnest < sheet.frame.width(); ++column) {
            const float x = sheet.frame.left + static_cast<float>(column) * thinnest;
            if (const auto element = sheet.number_at({x + thinnest / 2, sheet.frame.centre().y}))
                add(*element, x, x + thinnest);
        }
    }
    // The range is of a sample, which may have missed these.
    Range range = state.range;
    for (const Bar& bar : bars) range = {std::min(range.low, bar.value), std::max(range.high, bar.value)};
    if (range.low == range.high) return;
    const auto height_of = [&](double value) {
        return std::lerp(area.bottom, area.top, static_cast<float>((value - range.low) / (range.high - range.low)));
    };
    drawing.clip({sheet.frame.left, area.top, sheet.frame.right, area.bottom + 1});
    for (const Bar& bar : bars) {
        const Mark mark = state.marks.at(bar.element);
        drawing.fill({bar.left, height_of(std::max(bar.value, 0.0)), bar.right, height_of(std::min(bar.value, 0.0))},
                     style.marked(style.grey(0.3F), mark));
    }
    drawing.unclip();
}

/// Under each element its thread, and under those their blocks.
void label_writers(Diagram& diagram, const Sheet& sheet, std::span<const inspect::ThreadId> writers, Area area) {
    const Style& style = diagram.style;
    const inspect::Grid& grid = diagram.snapshot->grid();
    Drawing& drawing = diagram.drawing;
    const Lettering lettering = style.small(0.5F);
    const Area threads = area.cut_top(label_height(style));
    const Area blocks = area.cut_top(label_height(style));
    const auto block_of = [&](std::int64_t x) {
        const inspect::ThreadId writer = writers[static_cast<std::size_t>(x)];
        return writer == inspect::no_thread ? inspect::no_thread : (writer - grid.first_thread) / grid.block_threads;
    };
    const auto name_line = [&](const char* name, Area line) {
        drawing.write(name, {sheet.frame.left - 0.4F * style.em, line.centre().y}, style.small(1));
    };
    const std::int64_t first = sheet.first_visible().x;
    const std::int64_t end = sheet.end_visible().x;
    if (sheet.cell_width >= lettering.width(std::to_string(grid.block_threads - 1)) + 0.2F * style.em &&
        grid.shape.block.x == grid.block_threads) {
        name_line("thread", threads);
        for (std::int64_t x = first; x < end; ++x) {
            const inspect::ThreadId writer = writers[static_cast<std::size_t>(x)];
            const Point place{sheet.area_at({x, 0}).centre().x, threads.centre().y};
            if (writer != inspect::no_thread && place.x > sheet.frame.left && place.x < sheet.frame.right)
                drawing.write(std::to_string((writer - grid.first_thread) % grid.block_threads), place, lettering);
        }
    }
    if (sheet.cell_width * grid.block_threads < style.em) return;
    bool named = false;
    for (std::int64_t from = first, to = first; from < end; from = to) {
        while (to < end && block_of(to) == block_of(from)) ++to;
        const Area run =
            Area{sheet.area_at({from, 0}).left + 2, blocks.top + 1, sheet.area_at({to, 0}).left - 2, blocks.bottom}
                .within({sheet.frame.left, blocks.top, sheet.frame.right, blocks.bottom});
        if (block_of(from) == inspect::no_thread || run.width() < 0.5F * style.em) continue;
        drawing.fill({run.left, run.top, run.right, run.top + style.bold() / 2}, style.grey(0.5F));
        const std::string index = block_in_words(grid, block_of(from)).substr(std::string_view("block ").size());
        if (lettering.width(index) < run.width()) drawing.write(index, {run.centre().x, run.centre().y + 2}, lettering);
        named = true;
    }
    if (named) name_line("block", {blocks.left, blocks.top + 5, blocks.right, blocks.bottom});
}

/// From the cells that each thread read in the row above to the one that it wrote.
void draw_rung_lines(Diagram& diagram, const Rung& rung, const Rung& above, const Sheet& sheet, float gap) {
    const Style& style = diagram.style;
    if (sheet.cell_width < 2) return;
    const Snapshot& snapshot = *diagram.snapshot;
    const inspect::Selection& selection = snapshot.trace().selection;
    const bool current = snapshot.step() == rung.phase + 1;
    const Rgba blue = style.marked(style.grey(0.1F), current || !snapshot.step() ? Mark::read : Mark::read_earlier);
    diagram.drawing.clip({sheet.frame.left, sheet.frame.top - gap, sheet.frame.right, sheet.frame.top});
    for (const bool strong : {false, true}) {
        for (const inspect::Change* change : rung.changes) {
            const Point to{sheet.area_of(change->cell.element).centre().x, sheet.frame.top};
            const bool leads_on =
                selection.cell ? selection.cell == change->cell || snapshot.next_reading(change->cell, rung.phase)
                               : current;
            for (const inspect::Cell& from : change->from) {
                if (from.array != rung.state.index ||
                    strong != (leads_on && above.state.marks.at(from.element) >= Mark::read_earlier))
                    continue;
                const float x = sheet.area_of(from.element).centre().x;
                if (std::max(x, to.x) < sheet.frame.left || std::min(x, to.x) > sheet.frame.right) continue;
                const float thickness = sheet.cell_width < 0.4F * style.em ? 0.03F : strong ? 0.085F : 0.055F;
                diagram.drawing.line({x, to.y - gap}, to, thickness * style.em, strong ? blue : style.grey(0.38F));
            }
        }
    }
    diagram.drawing.unclip();
}

void draw_ladder(Diagram& diagram, std::span<const Rung> rungs, Area area, float gap, const DiagramOptions& options) {
    const Style& style = diagram.style;
    const Snapshot& snapshot = *diagram.snapshot;
    const Area indices = area.cut_top(label_height(style));
    const auto count = static_cast<float>(rungs.size());
    const float height = std::floor((area.height() - gap * (count - 1)) / count);
    for (const Rung& rung : rungs) {
        const ArrayState& state = rung.state;
        const Sheet sheet(state.array->name, SheetShape::of(*state.array), area.cut_top(height), Sheet::Cells::one_row,
                          options.view.zooms);
        area.cut_top(gap);
        if (&rung == rungs.data()) label_columns(diagram.drawing, sheet, indices.centre().y, style);

        // What a round leaves alone is drawn hollow, so the shape of the work shows.
        inspect::IndexSet changed;
        for (const inspect::Change* change : rung.changes) changed.add(change->cell.element);
        CellLook look = look_of(state, sheet, diagram, options.colours);
        look.colour = [&, filled = look.colour](std::size_t element) {
            return changed.contains(element) || state.marks.at(element) != Mark::none ? filled(element)
                                                                                      : Rgba{0, 0, 0, 0};
        };
        draw_cells(diagram.drawing, sheet, look, style);

        Lettering lettering = style.small(1);
        if (snapshot.step() == rung.phase + 1) lettering = {lettering.em, style.ink.title, Face::medium, 1};
        diagram.drawing.write(fmt::format("step {}", rung.phase + 1),
                              {sheet.frame.left - 0.4F * style.em, sheet.frame.centre().y}, lettering);
        if (rung.reached && &rung != rungs.data()) draw_rung_lines(diagram, rung, *std::prev(&rung), sheet, gap);
        if (rung.reached && (&rung == &rungs.back() || !std::next(&rung)->reached))
            ring_selection(diagram, sheet, state.index);
        diagram.sheets.push_back({.sheet = sheet, .array = state.index, .step = rung.phase + 1, .reach = sheet.frame});
    }
}

}  // namespace

void RowSettings::spread(float spare, std::span<const ArrayState* const> states, const Snapshot& snapshot,
                         const Style& style) {
    float charts = 0;
    float gaps = 0;
    for (const ArrayState* state : states) {
        charts += has_bars(*state, snapshot) ? 1 : 0;
        gaps += static_cast<float>(std::max<std::size_t>(snapshot.ladder(state->index).size(), 1) - 1);
    }
    const float each = std::floor(std::max(spare, 0.0F) / std::max(charts + gaps, 1.0F));
    bars += std::min(each, 3.2F * style.em);
    rung_gap += std::min(each, 1.6F * style.em);
}

RowSettings row_settings(const Snapshot& snapshot, const Style& style, bool stacked) {
    const bool has_names = std::ranges::any_of(snapshot.arrays(), [&](const ArrayState& state) {
        return !snapshot.ladder(state.index).empty() ||
               (state.array->shape.size() < 2 && !writers_of(state, snapshot).empty());
    });
    return {stacked ? 32.0F : 24.0F, has_names ? std::round(style.small().width("step 10") + 0.5F * style.em) : 0,
            std::round((stacked ? 0.7F : 1.5F) * style.em), std::round(0.45F * style.em)};
}

Need row_need(const ArrayState& state, const RowSettings& settings, const Snapshot& snapshot, const Style& style) {
    const auto rungs = static_cast<float>(snapshot.ladder(state.index).size());
    const float labels = state.array->shape.empty() ? 0 : writers_of(state, snapshot).empty() ? 1 : 3;
    const float columns = std::min(static_cast<float>(state.array->count()), settings.most_cells);
    // A ladder's rows get lower as they get more.
    const float cells = rungs > 0 ? rungs * std::min(cell_height(style), std::floor(8 * style.em / rungs)) +
                                        (rungs - 1) * settings.rung_gap
                                  : cell_height(style);
    return {{columns, 0},
            {settings.margin, name_height(style) + (has_bars(state, snapshot) ? settings.bars : 0) + cells +
                                  labels * label_height(style)},
            settings.margin + style.title(0.95F).width(state.array->name) + 0.4F * style.em +
                style.small().width(kind_of(*state.array))};
}

void draw_row(Diagram& diagram, const ArrayState& state, Area area, float unit, const RowSettings& settings,
              const DiagramOptions& options) {
    const Style& style = diagram.style;
    const Snapshot& snapshot = *diagram.snapshot;
    Drawing& drawing = diagram.drawing;
    area.cut_left(settings.margin);
    const float line = area.cut_top(name_height(style)).centre().y;
    const float after = drawing.write(state.array->name, {area.left, line}, style.title(0.95F));
    drawing.write(kind_of(*state.array), {after + 0.4F * style.em, line + 0.1F * style.em}, style.small());

    // A short row beside a long one has room for wider cells.
    const auto count = static_cast<float>(state.array->count());
    area.right = std::min(area.right, area.left + count * std::max(unit, std::round(2.2F * style.em)));
    if (const std::span<const Rung> rungs = snapshot.ladder(state.index); !rungs.empty())
        return draw_ladder(diagram, rungs, area, settings.rung_gap, options);
    const Area bars = area.cut_top(has_bars(state, snapshot) ? settings.bars : 0);
    const Sheet sheet(state.array->name, SheetShape::of(*state.array), area.cut_top(cell_height(style)),
                      Sheet::Cells::one_row, options.view.zooms);
    if (!bars.empty()) draw_bars(drawing, state, sheet, {bars.left, bars.top + 2, bars.right, bars.bottom - 2}, style);
    CellLook look = look_of(state, sheet, diagram, options.colours);
    look.group = nullptr;
    draw_cells(drawing, sheet, look, style);
    ring_selection(diagram, sheet, state.index);
    diagram.sheets.push_back({.sheet = sheet,
                              .array = state.index,
                              .reach = {sheet.frame.left, bars.top, sheet.frame.right, sheet.frame.bottom}});
    if (state.array->shape.empty()) return;

    const float indices = area.cut_top(label_height(style)).centre().y + 1;
    label_columns(drawing, sheet, indices, style);
    if (const auto writers = writers_of(state, snapshot); !writers.empty()) {
        drawing.write("index", {sheet.frame.left - 0.4F * style.em, indices}, style.small(1));
        label_writers(diagram, sheet, writers, area);
    }
}

}  // namespace wf::diagram
