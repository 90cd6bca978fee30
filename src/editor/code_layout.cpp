#include "editor/code_layout.hpp"

#include <numeric>

namespace wf::ui {

void CodeLayout::refresh() {
    const std::optional<std::size_t> changed = model.take_first_changed_line();
    if (changed) highlighter.forget_from(model, *changed);
    rows.update(model, columns, changed);
}

float CodeLayout::row_top(std::size_t row) const {
    float top = static_cast<float>(row) * cell.y;
    for (const LineNote& note : notes) top += note.row < row ? note.height : 0;
    for (const ValueRows& values : value_rows)
        top += values.row < row ? static_cast<float>(values.texts.size()) * cell.y : 0;
    return top;
}

std::size_t CodeLayout::row_at(float screen_y) const {
    std::size_t low = 0;
    for (std::size_t high = rows.all().size(); high - low > 1;) {
        const std::size_t middle = std::midpoint(low, high);
        (origin.y + row_top(middle) <= screen_y ? low : high) = middle;
    }
    return low;
}

ImVec2 CodeLayout::position(std::size_t offset) const {
    return {origin.x + margin + static_cast<float>(rows.column_of(model, offset)) * cell.x,
            origin.y + row_top(rows.row_of(offset))};
}

std::size_t CodeLayout::offset_at(ImVec2 point) const {
    return rows.offset_at(model, row_at(point.y), (point.x - origin.x - margin) / cell.x);
}

std::optional<std::size_t> CodeLayout::character_at(ImVec2 point) const {
    const std::size_t offset = offset_at({point.x - cell.x / 2, point.y});
    const ImVec2 corner = position(offset);
    const bool covers = point.x >= corner.x && point.x < corner.x + cell.x && point.y >= corner.y &&
                        point.y < corner.y + cell.y && offset < model.line_at(offset).end;
    return covers ? std::optional(offset) : std::nullopt;
}

}  // namespace wf::ui
