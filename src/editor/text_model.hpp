#pragma once

#include <cstddef>
#include <cstdint>
#include <deque>
#include <optional>
#include <string>
#include <string_view>
#include <vector>
#include "core/text_span.hpp"

namespace wf::ui {

struct Selection {
    std::size_t anchor = 0;
    std::size_t caret = 0;

    static Selection at(std::size_t offset) { return {offset, offset}; }
    TextSpan span() const { return anchor < caret ? TextSpan{anchor, caret} : TextSpan{caret, anchor}; }
    bool empty() const { return anchor == caret; }
    bool operator==(const Selection&) const = default;
};

/// A file's exact bytes, with a selection and a history. Nothing is normalised, so a byte order mark, each line's
/// ending and text that is not UTF-8 all stay as they were. Places are byte offsets, and lines count from 0.
class TextModel {
  public:
    /// Neighbouring changes of one kind, other than `single`, are undone together.
    enum class Change { single, typing, erasing, dragging };

    explicit TextModel(std::string text = {});

    const std::string& text() const { return text_; }
    std::string_view text(TextSpan span) const { return std::string_view(text_).substr(span.begin, span.size()); }
    std::size_t line_count() const { return line_starts_.size(); }
    /// Without its ending, and without the byte order mark.
    TextSpan line(std::size_t index) const;
    std::size_t line_of(std::size_t offset) const;
    TextSpan line_at(std::size_t offset) const { return line(line_of(offset)); }
    /// How the first line ends, and so how new ones do.
    std::string_view newline() const;

    /// One character on, where CRLF is one, and so is each byte that is not part of valid UTF-8.
    std::size_t next(std::size_t offset) const;
    std::size_t previous(std::size_t offset) const;
    /// The start of the character that holds that byte.
    std::size_t snap(std::size_t offset) const;

    Selection selection() const { return selection_; }
    /// Also ends the undo step, if the selection moves.
    void select(Selection selection);

    void replace(TextSpan span, std::string_view with, Selection after, Change change = Change::single);
    /// Becomes `text` by one undoable change of the part that differs. The selection stays with what it was on.
    void assign(std::string_view text);
    void end_undo_step() { step_is_open_ = false; }
    bool can_undo() const { return !undo_.empty(); }
    bool can_redo() const { return !redo_.empty(); }
    void undo();
    void redo();

    /// Counts the changes.
    std::uint64_t revision() const { return revision_; }
    /// The first line touched since the last call. What was worked out for the lines above it still holds.
    std::optional<std::size_t> take_first_changed_line();

  private:
    struct Step {
        std::size_t at = 0;
        std::string removed;
        std::string inserted;
        Selection before;
        Selection after;
        Change change = Change::single;
    };

    void splice(TextSpan span, std::string_view with);
    void remember(Step step);
    bool join(const Step& step);

    std::string text_;
    std::vector<std::size_t> line_starts_{0};
    Selection selection_;
    std::deque<Step> undo_;
    std::vector<Step> redo_;
    std::size_t undo_bytes_ = 0;
    bool step_is_open_ = false;
    std::uint64_t revision_ = 0;
    std::optional<std::size_t> first_changed_line_;
};

/// Letters, digits, the underscore and everything outside ASCII.
constexpr bool is_word_byte(char byte) {
    return (byte >= 'a' && byte <= 'z') || (byte >= 'A' && byte <= 'Z') || (byte >= '0' && byte <= '9') ||
           byte == '_' || static_cast<unsigned char>(byte) >= 0x80;
}

constexpr bool is_blank_byte(char byte) { return byte == ' ' || byte == '\t'; }
constexpr bool is_digit_byte(char byte) { return byte >= '0' && byte <= '9'; }

}  // namespace wf::ui
