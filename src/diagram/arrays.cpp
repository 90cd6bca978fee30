#include <algorithm>
#include <cmath>

#include "core/text.hpp"
#include "diagram/arrangement.hpp"
#include "diagram/array_look.hpp"
#include "diagram/parts.hpp"
#include "diagram/row.hpp"

namespace wf::diagram {
namespace {

/// An array with a longer side than this gets smaller cells than the others.
constexpr float longest_side = 24;

constexpr int smallest_em = 10;

bool is_row(const ArrayState* state) { return state->array->shape.size() < 2; }

bool is_shared(const ArrayState* state) { return state->array->space == ptx::Space::shared; }

/// Tables of global memory lie side by side, and the smaller things under them.
bool is_main(const ArrayState* state) { return !is_row(state) && state->array->space == ptx::Space::global; }

/// The arrays of one launch, and what their places have in common.
class ArraysPart {
  public:
    ArraysPart(Diagram& diagram, const DiagramOptions& options)
        : diagram_(diagram), snapshot_(*diagram.snapshot), style_(diagram.style), options_(options) {
        for (const ArrayState& state : snapshot_.arrays()) {
            states_.push_back(&state);
            if (is_row(&state)) continue;
            const SheetShape shape = SheetShape::of(*state.array);
            margin_ = std::max(margin_, row_labels_width(shape, style_));
            float& longest = is_shared(&state) ? longest_shared_ : longest_global_;
            longest = std::max(longest, static_cast<float>(std::max(shape.width(), shape.height())));
        }
    }

    /// Nothing if the arrays' words alone need more room than there is.
    std::optional<Arrangement> arrange(Area area) {
        const bool only_rows = std::ranges::all_of(states_, is_row);
        const Room room{area, 1.1F * style_.em, 2.8F * style_.em};
        // Values flow downwards through rows, and rightwards through tables.
        std::ranges::stable_sort(states_, {}, [&](const ArrayState* state) {
            if (only_rows) return is_shared(state) ? 1 : is_written(state) ? 2 : 0;
            return !is_main(state) ? 3 : is_written(state) ? 2 : 0;
        });
        constexpr std::size_t most_in_column = 6;
        if (only_rows && states_.size() <= most_in_column) {
            // Side by side, rows would be too short to read, so that is the last thing to try.
            if (std::optional<Arrangement> column = stack(room); column || style_.em > smallest_em) return column;
        }

        rows_ = row_settings(snapshot_, style_, false);
        measure();
        const auto main_count = static_cast<std::size_t>(std::ranges::count_if(states_, is_main));
        Arrangement arrangement = in_rows(needs_, main_count, room);
        if (main_count == 3 && has_product_shapes()) {
            Arrangement product = as_product(needs_, room);
            if (product.unit >= 0.75F * arrangement.unit) arrangement = std::move(product);
        }
        return arrangement.unit >= least_unit ? std::optional(arrangement) : std::nullopt;
    }

    void draw(const Arrangement& arrangement) {
        for (std::size_t index = 0; index < states_.size(); ++index) {
            if (is_row(states_[index]))
                draw_row(diagram_, *states_[index], arrangement.areas[index], arrangement.unit, rows_, options_);
            else
                draw_table(*states_[index], arrangement.areas[index], needs_[index]);
        }
    }

  private:
    static constexpr float least_unit = 2;

    void measure() {
        needs_.clear();
        for (const ArrayState* state : states_)
            needs_.push_back(is_row(state) ? row_need(*state, rows_, snapshot_, style_) : need_of(*state));
    }

    std::optional<Arrangement> stack(const Room& room) {
        rows_ = row_settings(snapshot_, style_, true);
        measure();
        const Arrangement lowest = in_column(needs_, room);
        if (lowest.unit < least_unit) return std::nullopt;
        // Bars and ladders grow into the height that is left.
        rows_.spread(room.area.height() - (lowest.areas.back().bottom - lowest.areas.front().top) - 1, states_,
                     snapshot_, style_);
        measure();
        Arrangement column = in_column(needs_, room);
        const float right = std::ranges::max(column.areas, {}, &Area::right).right;
        for (Area& row : column.areas) row.right = right;
        return column;
    }

    bool is_written(const ArrayState* state) const {
        const auto uses = snapshot_.survey().uses(snapshot_.trace().launch);
        return state->array->output || std::ranges::find(uses, state->index, &inspect::ArrayUse::array)->written;
    }

    bool has_product_shapes() const {
        const auto is_matrix = [](const ArrayState* state) {
            return !is_row(state) && state->array->shape.size() == 2 && !state->array->pixels;
        };
        if (!std::ranges::all_of(std::span(states_).first(3), is_matrix) || is_written(states_[1]) ||
            !is_written(states_[2]))
            return false;
        const auto side = [&](std::size_t array, std::size_t axis) { return states_[array]->array->shape[axis]; };
        return side(0, 0) == side(2, 0) && side(0, 1) == side(1, 0) && side(1, 1) == side(2, 1);
    }

    float heading_height() const { return std::round(2.1F * style_.em); }

    Need need_of(const ArrayState& state) const {
        const SheetShape shape = SheetShape::of(*state.array);
        const Point own{static_cast<float>(shape.width()), static_cast<float>(shape.height())};
        const float side = std::max(own.x, own.y);
        // Arrays of like size share one scale, so that their rows and columns line up. A small mask keeps its own.
        const float longest = is_shared(&state) ? longest_shared_ : longest_global_;
        const float most = is_shared(&state) && longest_global_ > longest_side ? 0.6F * longest_side : longest_side;
        const float scale = std::clamp(std::max(most / longest, 0.3F * most / side), 0.0F, 1.0F);
        constexpr float thinnest = 1;
        return {{std::max(own.x * scale, thinnest), std::max(own.y * scale, thinnest)},
                {margin_, heading_height()},
                margin_ + style_.title(0.95F).width(state.array->name) + 0.4F * style_.em +
                    std::min(style_.small().width(kind_of(*state.array)), 6 * style_.em)};
    }

    void draw_table(const ArrayState& state, Area area, const Need& need) {
        Drawing& drawing = diagram_.drawing;
        area.cut_left(margin_);
        const Area heading = area.cut_top(heading_height());
        const float line = heading.top + 0.6F * style_.em;
        const float after =
            drawing.write(state.array->name, {heading.left, line}, style_.title(0.95F)) + 0.4F * style_.em;
        drawing.write(style_.small().shortened(kind_of(*state.array), heading.right + 0.8F * style_.em - after),
                      {after, line + 0.1F * style_.em}, style_.small());

        area.right = area.left + area.height() * need.cells.x / need.cells.y;
        SheetShape shape = SheetShape::of(*state.array);
        shape.flip = state.array->pixels && options_.colours.flip;
        const Sheet sheet(state.array->name, shape, area, Sheet::Cells::square, options_.view.zooms);
        draw_cells(drawing, sheet, look_of(state, sheet, diagram_, options_.colours), style_);
        label_columns(drawing, sheet, area.top - 0.45F * style_.em, style_);
        label_rows(drawing, sheet, style_);
        label_slices(drawing, sheet, style_, state.array->name + "[{}]");
        ring_selection(diagram_, sheet, state.index);
        diagram_.sheets.push_back({.sheet = sheet, .array = state.index, .reach = sheet.frame});
    }

    Diagram& diagram_;
    const Snapshot& snapshot_;
    const Style& style_;
    const DiagramOptions& options_;
    std::vector<const ArrayState*> states_;
    std::vector<Need> needs_;  ///< For each of those.
    RowSettings rows_;
    float margin_ = 0;  ///< For the indices of rows.
    float longest_global_ = 1;
    float longest_shared_ = 1;
};

void draw_printed(Diagram& diagram, Area area) {
    const Style& style = diagram.style;
    const std::string_view printed = trim(diagram.snapshot->survey().report().printed);
    diagram.drawing.write(printed.empty() ? "This kernel uses no array." : "This kernel uses no array. It prints:",
                          {area.left, area.cut_top(1.6F * style.em).centre().y}, style.text());
    const Lettering code{style.em, style.ink.title, Face::mono};
    for (const std::string_view line : split(printed, "\n")) {
        const Area row = area.cut_top(1.25F * style.em);
        const bool is_last = area.height() < 1.25F * style.em && line.end() != printed.end();
        diagram.drawing.write(is_last ? "…" : code.shortened(printable(line), row.width()), {row.left, row.centre().y},
                              code);
        if (is_last) return;
    }
}

}  // namespace

void draw_arrays(Diagram& diagram, Area area, const DiagramOptions& options) {
    if (diagram.snapshot->arrays().empty()) return draw_printed(diagram, area);
    // Many arrays in little room get smaller words.
    const float usual = diagram.style.em;
    for (auto em = static_cast<int>(usual); em >= smallest_em; em -= std::max(em / 12, 1)) {
        diagram.style.em = static_cast<float>(em);
        ArraysPart part(diagram, options);
        const std::optional<Arrangement> arrangement = part.arrange(area);
        if (arrangement) part.draw(*arrangement);
        diagram.style.em = usual;
        if (arrangement) return;
    }
    const Lettering lettering = diagram.style.text();
    diagram.drawing.write(lettering.shortened("There is too little room for the arrays.", area.width()),
                          {area.left, area.centre().y}, lettering);
}

}  // namespace wf::diagram
