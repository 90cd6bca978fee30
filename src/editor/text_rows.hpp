#pragma once

#include <vector>

#include "editor/text_model.hpp"

namespace wf::ui {

/// What one row of the screen shows of a line.
struct TextRow {
    TextSpan span;
    std::size_t line = 0;
    int indent = 0;  ///< The column at which it starts: a line's later rows hang under its first.
    bool first = true;
    bool last = true;

    bool operator==(const TextRow&) const = default;
};

/// A text's lines, wrapped to a number of columns, so that a narrow pane hides nothing.
class TextRows {
  public:
    /// Lays out again from that line on, or all of it if `columns` has changed.
    void update(const TextModel& model, int columns, std::optional<std::size_t> first_changed_line);

    const std::vector<TextRow>& all() const { return rows_; }
    /// A place where a line wraps belongs to the later row.
    std::size_t row_of(std::size_t offset) const;
    int column_of(const TextModel& model, std::size_t offset) const;
    /// The place in that row nearest to a column.
    std::size_t offset_at(const TextModel& model, std::size_t row, float column) const;

  private:
    void wrap(const TextModel& model, std::size_t line);

    std::vector<TextRow> rows_;
    int columns_ = 0;
};

/// The column after a character that starts with `byte` at `column`.
int column_after(char byte, int column);

}  // namespace wf::ui
