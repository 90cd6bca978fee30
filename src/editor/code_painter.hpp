#pragma once

#include <span>
#include <vector>

#include "editor/code_layout.hpp"
#include "editor/editor_marks.hpp"

namespace wf::ui {

/// What is drawn with the text.
struct Decorations {
    std::span<const Diagnostic> diagnostics;
    const EditorMarks* marks = nullptr;
    std::span<const TextSpan> matches;
    std::span<const EditorLink> links;
    bool focused = false;
};

/// Gives the gravest few diagnostics a box under their lines. The others keep their mark and their tooltip.
void place_notes(CodeLayout& layout, std::span<const Diagnostic> diagnostics, std::span<const Diagnostic> outdated);
/// Gives rows of their own to the values that do not fit beside their lines.
void place_values(CodeLayout& layout, const EditorMarks* marks);
/// Draws the rows that the current window shows, in the current font.
void paint_code(CodeLayout& layout, const Decorations& decorations);
/// The bytes that a diagnostic points at: the word at its column, or with no column the line's code.
TextSpan marked_span(const TextModel& model, const Diagnostic& diagnostic);

}  // namespace wf::ui
