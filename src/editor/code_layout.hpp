#pragma once

#include <imgui.h>

#include <span>
#include <string>
#include <vector>

#include "core/error.hpp"
#include "editor/syntax.hpp"
#include "editor/text_rows.hpp"

namespace wf::ui {

/// A message that is shown in a box under its line.
struct LineNote {
    std::size_t row = 0;  ///< The line's last.
    Diagnostic diagnostic;
    float height = 0;
    bool outdated = false;
};

/// A line's values, where they do not fit beside it and so get rows of their own under it.
struct ValueRows {
    std::size_t row = 0;  ///< The line's last.
    std::vector<std::string> texts;
};

/// A name in the text that can be clicked, as can a ring in the margin of its line.
struct EditorLink {
    TextSpan span;
    std::string name;
    bool on = false;
    std::string tooltip;
};

/// A text, and where each part of it lies on the screen in this frame.
struct CodeLayout {
    CodeLayout(Language language, std::string text) : model(std::move(text)), highlighter(language) {}

    TextModel model;
    Highlighter highlighter;
    TextRows rows;
    std::vector<LineNote> notes;        ///< In order of row.
    std::vector<ValueRows> value_rows;  ///< They come before the notes of their line.
    int columns = 80;

    ImVec2 origin;           ///< The top left of the margin's first row, which scrolls.
    float width = 0;         ///< Of margin and text together.
    float counts_width = 0;  ///< The part of the margin, at its right, that holds counts.
    float margin = 0;
    ImVec2 cell;  ///< One character.

    /// Brings the colours and the rows up to date with the text.
    void refresh();

    /// From the origin. With the number of rows, the height of everything.
    float row_top(std::size_t row) const;
    /// The row at a height on the screen. Notes and values count with the row above them.
    std::size_t row_at(float screen_y) const;
    /// The top left of the character at that place.
    ImVec2 position(std::size_t offset) const;
    /// The place between two characters that is nearest to a point.
    std::size_t offset_at(ImVec2 point) const;
    /// The character that covers a point, if one does.
    std::optional<std::size_t> character_at(ImVec2 point) const;
};

}  // namespace wf::ui
