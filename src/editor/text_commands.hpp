#pragma once

#include <string_view>
#include <vector>

#include "editor/text_model.hpp"

// What the keys of a code editor do. Each change is one undo step, or joins the one before.
namespace wf::ui {

inline constexpr int tab_columns = 4;

std::size_t word_left(const TextModel& model, std::size_t offset);
std::size_t word_right(const TextModel& model, std::size_t offset);
/// The run of word characters, of blanks or of other signs at that place.
TextSpan word_at(const TextModel& model, std::size_t offset);
/// The blanks that start the line of that place.
TextSpan indentation_at(const TextModel& model, std::size_t offset);
/// The lines that the selection touches, with the last one's ending.
TextSpan selected_lines(const TextModel& model);

/// Replaces the selection. A closing brace that starts a line moves under the line that opened it.
void type_text(TextModel& model, std::string_view typed);
/// Replaces the selection, with the text's line endings made the file's own.
void paste_text(TextModel& model, std::string_view pasted);
/// Keeps the indentation, and adds a level after an opening brace.
void break_line(TextModel& model);

/// Erases the selection, or if there is none from the caret to `offset`.
void erase_to(TextModel& model, std::size_t offset);
/// Backspace, which takes a whole level of indentation.
void erase_backwards(TextModel& model);

/// Tab: moves the selected lines in by a level, or inserts one at the caret. Uses tabs if the file does.
void indent(TextModel& model);
void unindent(TextModel& model);
void toggle_comment(TextModel& model);
void duplicate_lines(TextModel& model);
void move_lines_up(TextModel& model);
void move_lines_down(TextModel& model);

/// In order, and not overlapping. Case matters only if `wanted` has a capital.
std::vector<TextSpan> find_all(const TextModel& model, std::string_view wanted);
/// Replaces spans that are in order and do not overlap.
void replace_all(TextModel& model, const std::vector<TextSpan>& spans, std::string_view with);

}  // namespace wf::ui
