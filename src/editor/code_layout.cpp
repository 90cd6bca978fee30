#include "editor/code_layout.hpp"

#include <algorithm>

namespace wf::ui {

void CodeLayout::refresh() {
    const std::optional<std::size_t> changed = model.take_first_changed_line();
    if (changed) highlighter.forget_from(model, *changed);
    rows.update(model, columns, changed);
}

float CodeLayout::row_top(std::size_t row) const {
    float top = static_cast<float>(row) * cell.y;
    for (const LineNote& note : notes) top += note.row < row ? note.height : 0;
    return top;
}

std::size_t CodeLayout::row_at(float screen_y) const {
    float y = screen_y - origin.y;
    for (const LineNote& note : notes)
        y -= std::clamp(y - static_cast<float>(note.row + 1) * cell.y + 1, 0.0F, note.height);
    return std::min(static_cast<std::size_t>(std::max(y, 0.0F) / cell.y), rows.all().size() - 1);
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
