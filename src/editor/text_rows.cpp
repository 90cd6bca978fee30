#include "editor/text_rows.hpp"

#include <algorithm>

#include "editor/text_commands.hpp"

namespace wf::ui {

int column_after(char byte, int column) { return byte == '\t' ? (column / tab_columns + 1) * tab_columns : column + 1; }

void TextRows::update(const TextModel& model, int columns, std::optional<std::size_t> first_changed_line) {
    columns = std::max(columns, 2 * tab_columns);
    if (std::exchange(columns_, columns) != columns) first_changed_line = 0;
    if (!first_changed_line) return;
    rows_.erase(std::ranges::lower_bound(rows_, *first_changed_line, {}, &TextRow::line), rows_.end());
    for (std::size_t line = *first_changed_line; line < model.line_count(); ++line) wrap(model, line);
}

void TextRows::wrap(const TextModel& model, std::size_t line) {
    TextRow row{.span = model.line(line), .line = line};
    const std::string_view whole = model.text(row.span);
    if (whole.size() <= static_cast<std::size_t>(columns_) && whole.find('\t') == std::string_view::npos) {
        rows_.push_back(row);
        return;
    }
    const char* const text = model.text().data();
    const std::size_t end = row.span.end;
    std::size_t words_begin = row.span.begin;
    int hang = 0;
    while (is_blank_byte(text[words_begin])) hang = column_after(text[words_begin++], hang);
    hang = std::min(hang + 2, columns_ / 2);

    while (true) {
        // The best place to break is the blank that ends an argument or a clause, then any blank, then a sign. None may
        // leave the row half empty.
        std::size_t at = row.span.begin;
        std::size_t after_clause = 0;
        std::size_t after_blank = 0;
        std::size_t after_sign = 0;
        for (int column = row.indent; at < end;) {
            const char byte = text[at];
            column = column_after(byte, column);
            if (column > columns_ + (byte == ' ' ? 1 : 0)) break;
            at = static_cast<unsigned char>(byte) < 0x80 ? at + 1 : model.next(at);
            if (is_word_byte(byte) || byte == '.' || at <= words_begin || 2 * column < columns_ + row.indent) continue;
            (is_blank_byte(byte) ? after_blank : after_sign) = at;
            if (byte == ' ' && std::string_view(",;{&|").find(text[at - 2]) != std::string_view::npos)
                after_clause = at;
        }
        row.last = at == end;
        row.span.end = at;
        for (const std::size_t better : {after_sign, after_blank, after_clause})
            if (better != 0 && !row.last) row.span.end = better;
        rows_.push_back(row);
        if (row.last) return;
        row = {.span = {row.span.end, end}, .line = line, .indent = hang, .first = false};
    }
}

std::size_t TextRows::row_of(std::size_t offset) const {
    const auto after = std::ranges::upper_bound(rows_, offset, {}, [](const TextRow& row) { return row.span.begin; });
    return static_cast<std::size_t>(std::max<std::ptrdiff_t>(after - rows_.begin() - 1, 0));
}

int TextRows::column_of(const TextModel& model, std::size_t offset) const {
    const TextRow& row = rows_[row_of(offset)];
    int column = row.indent;
    for (std::size_t at = row.span.begin; at < std::min(offset, row.span.end); at = model.next(at)) {
        column = column_after(model.text()[at], column);
    }
    return column;
}

std::size_t TextRows::offset_at(const TextModel& model, std::size_t row, float column) const {
    const TextRow& shown = rows_[row];
    const std::size_t last = shown.last ? shown.span.end : model.previous(shown.span.end);
    std::size_t at = shown.span.begin;
    for (int left = shown.indent; at < last; at = model.next(at)) {
        const int right = column_after(model.text()[at], left);
        if (column < static_cast<float>(left + right) / 2) break;
        left = right;
    }
    return at;
}

}  // namespace wf::ui
