#include "diagram/array_look.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cmath>

#include "diagram/caption.hpp"
#include "picture/frame.hpp"

namespace wf::diagram {
namespace {

constexpr Rgba no_value{0, 0, 0, 0};

std::function<Rgba(std::size_t)> picture_colours(const ArrayState& state, const View& view, std::optional<Rgba> veil) {
    const PixelFormat format = *state.array->pixels;
    const Range range = view.range.value_or(format.element == Scalar::u8 ? Range{0, 255} : state.range);
    return [&state, format, range, veil, &map = Colormap::named(view.colormap)](std::size_t element) {
        const std::byte* const pixel = state.value(element);
        Rgba colour = no_value;
        if (pixel == nullptr) return colour;
        convert_row(pixel, {&colour, 1}, format, map, range);
        if (!veil) return colour;
        const auto fade = [grey = (colour.r + 2 * colour.g + colour.b) / 4](int own, int paper) {
            return static_cast<std::uint8_t>((own + 3 * grey + 4 * paper) / 8);
        };
        return Rgba{fade(colour.r, veil->r), fade(colour.g, veil->g), fade(colour.b, veil->b)};
    };
}

std::function<Rgba(std::size_t)> shades(const ArrayState& state, const Style& style, bool faint) {
    const auto [faintest, strongest] = faint ? std::pair(0.1F, 0.24F) : std::pair(0.08F, 0.55F);
    std::array<Rgba, 64> table;
    for (std::size_t index = 0; index < table.size(); ++index)
        table.at(index) = style.grey(std::lerp(faintest, strongest, static_cast<float>(index) / (table.size() - 1)));
    const double span = state.range.high - state.range.low;
    return [&state, table, scale = span > 0 ? (table.size() - 1) / span : 0](std::size_t element) {
        const double level = (state.number(element) - state.range.low) * scale;
        if (std::isnan(level)) return state.value(element) == nullptr ? no_value : table.front();
        return table.at(static_cast<std::size_t>(std::clamp(level, 0.0, table.size() - 1.0)));
    };
}

}  // namespace

CellLook look_of(const ArrayState& state, const Sheet& sheet, const Diagram& diagram, const View& colours) {
    const Style& style = diagram.style;
    const bool is_picture = state.array->pixels.has_value();
    // Its own blues and oranges would pass for marks.
    const auto veil = diagram.snapshot->has_focus() ? std::optional(style.grey(0.1F)) : std::nullopt;
    // Where numbers or bars give the values, or marks matter more, shades only hint at them.
    const bool faint =
        sheet.cell_width >= 0.8F * style.em || sheet.cells == Sheet::Cells::one_row || diagram.snapshot->has_focus();
    const auto own = is_picture ? picture_colours(state, colours, veil) : shades(state, style, faint);
    CellLook look{.marked = state.marks.marked()};
    look.colour = [own, &state, &style](std::size_t element) {
        const Rgba colour = own(element);
        const Mark mark = state.marks.at(element);
        if (mark == Mark::none) return colour;
        // A strong mark is one colour, the same as in the key.
        return style.marked(colour.a == 0 || mark >= Mark::read_earlier ? style.grey(0.14F) : colour, mark);
    };
    look.text = [&state](std::size_t element, int digits) { return numbers_of(state, element, digits, "\n"); };

    const Snapshot& snapshot = *diagram.snapshot;
    if (state.array->space != ptx::Space::global) return look;
    const std::span<const inspect::ThreadId> writers = snapshot.survey().writers(snapshot.trace().launch, state.index);
    if (writers.empty() || snapshot.is_updated(state.index)) return look;
    look.group = [writers, &grid = snapshot.grid()](std::size_t element) {
        return writers[element] == inspect::no_thread ? inspect::no_thread
                                                      : (writers[element] - grid.first_thread) / grid.block_threads;
    };
    look.cells_in_group = static_cast<double>(writers.size()) / snapshot.grid().blocks();
    return look;
}

std::string kind_of(const inspect::SurveyedArray& array) {
    const std::string_view space = array.space == ptx::Space::shared     ? "shared "
                                   : array.space == ptx::Space::constant ? "constant "
                                   : array.placement.texture
                                       ? (array.placement.texture->is_surface ? "surface " : "texture ")
                                       : "";
    return std::string(space) + type_and_shape(array) +
           (array.shape_origin == Origin::guessed ? " (shape guessed)" : "") +
           (array.passed_from != 0 ? fmt::format(", passed from element {}", array.passed_from) : "");
}

void ring_selection(Diagram& diagram, const Sheet& sheet, std::uint32_t array) {
    const std::optional<inspect::Cell> cell = diagram.snapshot->trace().selection.cell;
    if (cell && cell->array == array) ring_cell(diagram.drawing, sheet, cell->element, diagram.style);
}

}  // namespace wf::diagram
