#include "editor/code_painter.hpp"

#include <imgui_internal.h>

#include <algorithm>
#include <cmath>

#include "core/text.hpp"
#include "editor/text_commands.hpp"
#include "widgets/theme.hpp"

namespace wf::ui {
namespace {

constexpr std::size_t max_notes = 3;
constexpr std::size_t max_value_rows = 4;

// Values are set smaller than the code, and start a little after it. Widths are in cells.
constexpr float value_scale = 0.9F;
constexpr float value_gap = 1.5F;

ImU32 syntax_colour(Syntax syntax) {
    switch (syntax) {
    case Syntax::keyword:
    case Syntax::preprocessor: return colour::code.keyword;
    case Syntax::type: return colour::code.type;
    case Syntax::builtin: return colour::code.builtin;
    case Syntax::function: return colour::code.function;
    case Syntax::number: return colour::code.number;
    case Syntax::string: return colour::code.string;
    case Syntax::comment: return colour::code.comment;
    case Syntax::directive: return colour::code.directive;
    case Syntax::sign: return colour::code.sign;
    case Syntax::plain: break;
    }
    return colour::text;
}

/// The geometry of a note's box. Its font is in force while this lives.
struct NoteBox {
    explicit NoteBox(const CodeLayout& layout)
        : font(Face::regular, 0.74F * layout.cell.y / em()),
          padding(0.3F * layout.cell.y),
          wrap(std::max(layout.width - layout.margin - 3 * padding, em(4))) {}

    float height_of(const std::string& words) const {
        return words.empty() ? 0 : ImGui::CalcTextSize(words.c_str(), nullptr, false, wrap).y + padding / 2;
    }

    Font font;
    float padding;
    float wrap;
};

/// The column at which a line's values start when they are under it: a little further in than its code.
float value_indent(const CodeLayout& layout, std::size_t line) {
    const std::size_t code = indentation_at(layout.model, layout.model.line(line).begin).end;
    return static_cast<float>(std::min(layout.rows.column_of(layout.model, code) + 2, layout.columns / 4));
}

/// Breaks between results where it can, and else between words, since half a number would mislead.
std::vector<std::string> wrapped_values(std::string_view words, std::size_t columns) {
    std::vector<std::string> rows;
    while (!words.empty()) {
        if (rows.size() == max_value_rows) {
            rows.back() += " …";
            break;
        }
        std::size_t end = words.size();
        if (end > columns) end = words.rfind(", ", columns - 1) + 1;
        if (end == 0) end = words.rfind(' ', columns);
        if (end == std::string_view::npos) end = std::min(words.find(' '), words.size());
        rows.emplace_back(words.substr(0, end));
        words = trim(words.substr(end));
    }
    return rows;
}

class RowPainter {
  public:
    RowPainter(CodeLayout& layout, const Decorations& decorations)
        : layout_(layout), model_(layout.model), decorations_(decorations), draw_(*ImGui::GetWindowDrawList()) {
        const std::size_t caret = model_.selection().caret;
        caret_line_ = model_.line_of(caret);
        if (!decorations.focused || !model_.selection().empty()) return;
        for (const std::size_t bracket : {model_.previous(caret), caret}) {
            if (const auto partner = layout.highlighter.matching_bracket(model_, bracket)) {
                brackets_ = {{bracket, bracket + 1}, {*partner, *partner + 1}};
            }
        }
    }

    void paint(std::size_t index) {
        row_ = layout_.rows.all()[index];
        top_ = layout_.origin.y + layout_.row_top(index);
        const int line = static_cast<int>(row_.line) + 1;
        std::optional<Severity> gravest;
        for (const Diagnostic& diagnostic : decorations_.diagnostics) {
            if (diagnostic.line == line) gravest = std::max(diagnostic.severity, gravest.value_or(Severity::note));
        }
        background(line, gravest);
        if (row_.first) margin(line, gravest);
        links(!gravest);
        const auto later = std::ranges::upper_bound(decorations_.matches, row_.span.begin, {}, &TextSpan::end);
        for (auto match = later; match != decorations_.matches.end() && match->begin < row_.span.end; ++match) {
            fill(*match, colour::faded(colour::warning, 0.25F));
        }
        for (const TextSpan bracket : brackets_) fill(bracket, colour::faded(colour::muted, 0.3F));
        fill(model_.selection().span(), colour::faded(colour::accent, decorations_.focused ? 0.35F : 0.22F));
        characters();
        if (row_.last && decorations_.marks != nullptr && decorations_.marks->values.contains(line))
            values(index, decorations_.marks->values.at(line));
        for (const Diagnostic& diagnostic : decorations_.diagnostics) {
            // With no column, the tint of the line says all that is known.
            if (diagnostic.line == line && diagnostic.column > 0)
                underline(marked_span(model_, diagnostic), colour::of(diagnostic.severity));
        }
    }

  private:
    float x_at(std::size_t offset) const {
        int column = row_.indent;
        for (std::size_t at = row_.span.begin; at < std::min(offset, row_.span.end); at = model_.next(at)) {
            column = column_after(model_.text()[at], column);
        }
        return layout_.origin.x + layout_.margin + static_cast<float>(column) * layout_.cell.x;
    }

    void band(float left, float right, ImU32 tint) {
        draw_.AddRectFilled({left, top_}, {right, top_ + layout_.cell.y}, tint);
    }

    void fill(TextSpan span, ImU32 tint) {
        if (span.empty() || span.begin > row_.span.end || span.end <= row_.span.begin) return;
        const bool takes_ending = row_.last && span.end > row_.span.end;
        band(x_at(span.begin), x_at(span.end) + (takes_ending ? layout_.cell.x / 2 : 0), tint);
    }

    void underline(TextSpan span, ImU32 tint) {
        const bool at_end = span.empty() && span.begin == row_.span.end && row_.last;
        if (!at_end && (span.begin >= row_.span.end || span.end <= row_.span.begin)) return;
        const float left = x_at(span.begin);
        const float step = layout_.cell.x / 2.5F;
        const int points = static_cast<int>(std::max(x_at(span.end) - left, layout_.cell.x) / step) + 1;
        for (int point = 0; point < points; ++point) {
            draw_.PathLineTo(
                {left + static_cast<float>(point) * step, top_ + layout_.cell.y * (point % 2 == 0 ? 0.96F : 0.85F)});
        }
        draw_.PathStroke(tint, 0, layout_.cell.y / 16);
    }

    void background(int line, std::optional<Severity> gravest) {
        const float left = layout_.origin.x;
        const EditorMarks* const marks = decorations_.marks;
        if (marks != nullptr && marks->current_line == line) {
            band(left, left + layout_.width, colour::faded(colour::accent, 0.25F));
        } else if (gravest) {
            band(left, left + layout_.width, colour::faded(colour::of(*gravest), 0.09F));
        } else if (decorations_.focused && row_.line == caret_line_) {
            band(left, left + layout_.width, colour::faded(colour::text, 0.05F));
        }
        if (marks != nullptr && marks->path.contains(line)) band(left, left + layout_.cell.x / 3, colour::accent);
    }

    void margin(int line, std::optional<Severity> gravest) {
        const ImVec2 cell = layout_.cell;
        const float numbers_right = layout_.origin.x + layout_.margin - layout_.counts_width - cell.x;
        right_aligned(std::to_string(line), numbers_right, 0.9F,
                      gravest                    ? colour::of(*gravest)
                      : row_.line == caret_line_ ? colour::text
                                                 : colour::faded(colour::muted, 0.7F));
        const EditorMarks* const marks = decorations_.marks;
        const ImVec2 centre(layout_.origin.x + cell.x, top_ + cell.y / 2);
        const float radius = 0.6F * cell.x;
        const bool stops = marks != nullptr && marks->breakpoint == line;
        if (stops) draw_.AddNgonFilled(centre, 1.2F * radius, colour::error, 8);
        if (marks != nullptr && marks->current_line == line) {
            draw_.AddTriangleFilled({centre.x - 0.7F * radius, centre.y - radius}, {centre.x + radius, centre.y},
                                    {centre.x - 0.7F * radius, centre.y + radius},
                                    stops ? colour::text : colour::accent);
        } else if (gravest && !stops) {
            right_aligned(symbol(*gravest), centre.x + 0.7F * radius, 0.8F, colour::of(*gravest));
        }
        if (marks == nullptr || !marks->margin.contains(line)) return;
        const MarginCount& count = marks->margin.at(line);
        const float right = numbers_right + layout_.counts_width;
        draw_.AddRectFilled({numbers_right + cell.x / 2, top_ + 1}, {right + cell.x / 2, top_ + cell.y - 1},
                            colour::faded(colour::accent, 0.06F + 0.4F * count.heat), cell.x / 3);
        right_aligned(count.text, right, 0.85F, colour::text);
    }

    void right_aligned(const std::string& words, float right, float scale, ImU32 tint) {
        const float size = std::round(scale * ImGui::GetFontSize());
        const float width = ImGui::GetFont()->CalcTextSizeA(size, FLT_MAX, 0, words.c_str()).x;
        draw_.AddText(nullptr, size, {right - width, top_ + (layout_.cell.y - size) / 2}, tint, words.c_str());
    }

    /// Each is tinted. The first of a line also has a ring in the margin, which is filled while any of them is on.
    void links(bool margin_is_free) {
        std::optional<bool> on;
        for (const EditorLink& link : decorations_.links) {
            if (link.span.end > model_.text().size() || model_.line_of(link.span.begin) != row_.line) continue;
            on = on.value_or(false) || link.on;
            fill(link.span, colour::faded(colour::accent, link.on ? 0.4F : 0.13F));
        }
        if (!on || !row_.first || !margin_is_free) return;
        const ImVec2 centre(layout_.origin.x + 0.85F * layout_.cell.x, top_ + layout_.cell.y / 2);
        const float radius = 0.5F * layout_.cell.x;
        draw_.AddCircle(centre, radius, *on ? colour::accent : colour::muted, 0, layout_.cell.x / 8);
        if (*on) draw_.AddCircleFilled(centre, radius, colour::accent);
    }

    void values(std::size_t index, const std::string& words) {
        const auto own = std::ranges::find(layout_.value_rows, index, &ValueRows::row);
        if (own == layout_.value_rows.end())
            return chip({x_at(row_.span.end) + value_gap * layout_.cell.x, top_}, words);
        ImVec2 at(layout_.origin.x + layout_.margin + value_indent(layout_, row_.line) * layout_.cell.x, top_);
        for (const std::string& text : own->texts) {
            at.y += layout_.cell.y;
            chip(at, text);
        }
    }

    /// So that values do not pass for code.
    void chip(ImVec2 at, const std::string& words) {
        const float size = std::floor(value_scale * ImGui::GetFontSize());
        const float pad = layout_.cell.x / 3;
        const float right = at.x + ImGui::GetFont()->CalcTextSizeA(size, FLT_MAX, 0, words.c_str()).x;
        draw_.AddRectFilled({at.x - pad, at.y + 2}, {right + pad, at.y + layout_.cell.y - 2},
                            colour::faded(colour::accent, 0.14F), pad);
        draw_.AddText(nullptr, size, {at.x, at.y + (layout_.cell.y - size) / 2}, colour::accent, words.c_str());
    }

    /// One at a time, so that a symbol from the fallback font keeps the columns in line.
    void characters() {
        const float size = ImGui::GetFontSize();
        const float left = layout_.origin.x + layout_.margin;
        const char* const text = model_.text().data();
        int column = row_.indent;
        for (std::size_t at = row_.span.begin; at < row_.span.end;) {
            const std::size_t next = model_.next(at);
            if (!is_blank_byte(text[at])) {
                unsigned int code = 0;
                ImTextCharFromUtf8(&code, text + at, text + next);
                ImGui::GetFont()->RenderChar(
                    &draw_, size,
                    {left + static_cast<float>(column) * layout_.cell.x, top_ + (layout_.cell.y - size) / 2},
                    syntax_colour(layout_.highlighter.at(model_, at)),
                    static_cast<ImWchar>(code < ' ' ? IM_UNICODE_CODEPOINT_INVALID : code));
            }
            column = column_after(text[at], column);
            at = next;
        }
    }

    CodeLayout& layout_;
    const TextModel& model_;
    const Decorations& decorations_;
    ImDrawList& draw_;
    std::size_t caret_line_ = 0;
    std::vector<TextSpan> brackets_;
    TextRow row_;
    float top_ = 0;
};

void paint_note(const CodeLayout& layout, const LineNote& note, float top) {
    const NoteBox box(layout);
    const Diagnostic& diagnostic = note.diagnostic;
    const ImU32 tint = note.outdated ? colour::faded(colour::muted, 0.7F) : colour::of(diagnostic.severity);
    const ImVec2 min(layout.origin.x + layout.margin, layout.origin.y + top + 2);
    const ImVec2 max(layout.origin.x + layout.width - box.padding, min.y + note.height - 4);
    ImDrawList& draw = *ImGui::GetWindowDrawList();
    draw.AddRectFilled(min, max, colour::faded(tint, 0.14F), box.padding / 2);
    draw.AddRectFilled(min, {min.x + box.padding / 3, max.y}, tint);
    ImVec2 at(min.x + 1.2F * box.padding, min.y + 0.6F * box.padding);
    draw.AddText(nullptr, 0, at, tint, diagnostic.message.c_str(), nullptr, box.wrap);
    at.y += box.height_of(diagnostic.message);
    draw.AddText(nullptr, 0, at, colour::text, diagnostic.fix.c_str(), nullptr, box.wrap);
}

}  // namespace

TextSpan marked_span(const TextModel& model, const Diagnostic& diagnostic) {
    const TextSpan line = model.line(std::min(static_cast<std::size_t>(diagnostic.line), model.line_count()) - 1);
    if (diagnostic.column <= 0) return {indentation_at(model, line.begin).end, line.end};
    const std::size_t at = model.snap(std::min(line.begin + static_cast<std::size_t>(diagnostic.column) - 1, line.end));
    if (at == line.end) return {at, at};
    return {at, is_word_byte(model.text()[at]) ? word_at(model, at).end : model.next(at)};
}

void place_notes(CodeLayout& layout, std::span<const Diagnostic> diagnostics, std::span<const Diagnostic> outdated) {
    layout.notes.clear();
    const NoteBox box(layout);
    for (const bool old : {false, true}) {
        const std::size_t first = layout.notes.size();
        for (const Severity severity : {Severity::error, Severity::warning}) {
            for (const Diagnostic& diagnostic : old ? outdated : diagnostics) {
                const auto line = static_cast<std::size_t>(diagnostic.line) - 1;
                if (diagnostic.severity != severity || line >= layout.model.line_count()) continue;
                const std::size_t row = layout.rows.row_of(layout.model.line(line).end);
                const auto placed = std::span(layout.notes).subspan(first);
                if (placed.size() == max_notes || std::ranges::count(placed, row, &LineNote::row) > 0) continue;
                const float height =
                    box.height_of(diagnostic.message) + box.height_of(diagnostic.fix) + 0.7F * box.padding;
                layout.notes.push_back({row, diagnostic, std::ceil(height) + 4, old});
            }
        }
    }
    std::ranges::stable_sort(layout.notes, {}, &LineNote::row);
}

void place_values(CodeLayout& layout, const EditorMarks* marks) {
    layout.value_rows.clear();
    if (marks == nullptr) return;
    const auto characters_after = [&](float column) {
        return static_cast<std::size_t>(std::max((static_cast<float>(layout.columns) - column) / value_scale, 0.0F));
    };
    for (const auto& [number, words] : marks->values) {
        const auto line = static_cast<std::size_t>(number) - 1;
        if (line >= layout.model.line_count()) continue;
        const std::size_t end = layout.model.line(line).end;
        const auto used = static_cast<float>(layout.rows.column_of(layout.model, end));
        if (words.size() <= characters_after(used + value_gap)) continue;
        layout.value_rows.push_back(
            {layout.rows.row_of(end), wrapped_values(words, characters_after(value_indent(layout, line) + 1))});
    }
}

void paint_code(CodeLayout& layout, const Decorations& decorations) {
    ImDrawList& draw = *ImGui::GetWindowDrawList();
    const std::size_t first = layout.row_at(draw.GetClipRectMin().y);
    const std::size_t last = layout.row_at(draw.GetClipRectMax().y);
    RowPainter painter(layout, decorations);
    for (std::size_t row = first; row <= last; ++row) painter.paint(row);
    // A row's notes end where the next row starts.
    float notes_below = 0;
    for (auto note = layout.notes.rbegin(); note != layout.notes.rend(); ++note) {
        const bool same_row = note != layout.notes.rbegin() && note[-1].row == note->row;
        notes_below = note->height + (same_row ? notes_below : 0);
        paint_note(layout, *note, layout.row_top(note->row + 1) - notes_below);
    }
    if (decorations.focused) {  // It does not blink, so that a still window need not be drawn again.
        const ImVec2 caret = layout.position(layout.model.selection().caret);
        draw.AddRectFilled({std::floor(caret.x) - 1, caret.y},
                           {std::floor(caret.x + layout.cell.y / 16), caret.y + layout.cell.y}, colour::accent);
    }
}

}  // namespace wf::ui
