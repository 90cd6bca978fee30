#include "editor/text_commands.hpp"

#include <algorithm>
#include <string>

#include "core/text.hpp"
#include "lexer/tokens.hpp"

namespace wf::ui {
namespace {

enum class ByteClass { blank, word, sign };

ByteClass class_of(char byte) {
    return is_blank_byte(byte) ? ByteClass::blank : is_word_byte(byte) ? ByteClass::word : ByteClass::sign;
}

/// One level, as the file's first indented line has it.
std::string indent_unit(const TextModel& model) {
    for (std::size_t index = 0; index < model.line_count(); ++index) {
        const std::string_view line = model.text(model.line(index));
        if (line.starts_with('\t')) return "\t";
        const std::size_t depth = line.find_first_not_of(' ');
        if (depth >= 2 && depth <= tab_columns) return std::string(depth, ' ');
    }
    return std::string(tab_columns, ' ');
}

struct TextChange {
    TextSpan span;
    std::string with;
};

/// Makes changes that are in order and do not overlap, as one step. The selection stays with its text.
void apply_splices(TextModel& model, const std::vector<TextChange>& splices) {
    if (splices.empty()) return;
    const TextSpan whole{splices.front().span.begin, splices.back().span.end};
    std::string result;
    std::size_t copied = whole.begin;
    for (const TextChange& splice : splices) {
        result += model.text({copied, splice.span.begin});
        result += splice.with;
        copied = splice.span.end;
    }
    const Selection before = model.selection();
    const auto follow = [&](std::size_t offset) {
        // A selection of whole lines keeps whole lines.
        const bool stays = !before.empty() && offset == model.line_at(offset).begin;
        std::size_t moved = offset;
        for (const TextChange& splice : splices) {
            if (splice.span.begin > offset || (splice.span.begin == offset && stays)) break;
            moved = moved + splice.with.size() - (std::min(offset, splice.span.end) - splice.span.begin);
        }
        return moved;
    };
    model.replace(whole, result, {follow(before.anchor), follow(before.caret)});
}

struct LineRange {
    std::size_t first;
    std::size_t last;
};

LineRange touched_lines(const TextModel& model) {
    const TextSpan span = model.selection().span();
    const std::size_t first = model.line_of(span.begin);
    const std::size_t last = model.line_of(span.end);
    return {first, last > first && span.end == model.line(last).begin ? last - 1 : last};
}

/// The selected lines that are not blank, or the caret's line whatever it holds.
std::vector<TextSpan> lines_to_change(const TextModel& model) {
    const auto [first, last] = touched_lines(model);
    std::vector<TextSpan> lines;
    for (std::size_t index = first; index <= last; ++index) {
        if (first == last || !trim(model.text(model.line(index))).empty()) lines.push_back(model.line(index));
    }
    return lines;
}

void replace_selection(TextModel& model, std::string_view with, TextModel::Change change) {
    const TextSpan span = model.selection().span();
    model.replace(span, with, Selection::at(span.begin + with.size()), change);
}

std::optional<std::size_t> unclosed_brace_before(const TextModel& model, std::size_t offset) {
    std::vector<std::size_t> open;
    Lexer lexer(std::string_view(model.text()).substr(0, offset));
    for (Token token = lexer.next(); token.kind != Token::Kind::none; token = lexer.next()) {
        if (token == "{") open.push_back(token.begin);
        if (token == "}" && !open.empty()) open.pop_back();
    }
    return open.empty() ? std::nullopt : std::optional(open.back());
}

/// Swaps two neighbouring runs of lines around the line ending between them.
void swap_lines(TextModel& model, LineRange upper, LineRange lower, bool selection_is_upper) {
    const TextSpan above{model.line(upper.first).begin, model.line(upper.last).end};
    const TextSpan below{model.line(lower.first).begin, model.line(lower.last).end};
    std::string swapped(model.text(below));
    swapped.append(model.text({above.end, below.begin})).append(model.text(above));
    const auto follow = [&](std::size_t offset) {
        return selection_is_upper ? offset + (below.end - above.end) : offset - (below.begin - above.begin);
    };
    const Selection before = model.selection();
    model.replace({above.begin, below.end}, swapped, {follow(before.anchor), follow(before.caret)});
}

}  // namespace

std::size_t word_left(const TextModel& model, std::size_t offset) {
    const TextSpan line = model.line_at(offset);
    if (offset <= line.begin) return model.previous(offset);
    while (offset > line.begin && is_blank_byte(model.text()[offset - 1])) --offset;
    return offset > line.begin ? word_at(model, offset - 1).begin : offset;
}

std::size_t word_right(const TextModel& model, std::size_t offset) {
    const TextSpan line = model.line_at(offset);
    if (offset >= line.end) return model.next(offset);
    while (offset < line.end && is_blank_byte(model.text()[offset])) ++offset;
    return offset < line.end ? word_at(model, offset).end : offset;
}

TextSpan word_at(const TextModel& model, std::size_t offset) {
    const TextSpan line = model.line_at(offset);
    if (line.empty()) return line;
    offset = std::clamp(offset, line.begin, line.end - 1);
    const auto alike = [&](std::size_t at) { return class_of(model.text()[at]) == class_of(model.text()[offset]); };
    TextSpan word{offset, offset};
    while (word.begin > line.begin && alike(word.begin - 1)) --word.begin;
    while (word.end < line.end && alike(word.end)) ++word.end;
    return word;
}

TextSpan indentation_at(const TextModel& model, std::size_t offset) {
    const TextSpan line = model.line_at(offset);
    return {line.begin, line.begin + std::min(line.size(), model.text(line).find_first_not_of(" \t"))};
}

TextSpan selected_lines(const TextModel& model) {
    const auto [first, last] = touched_lines(model);
    return {model.line(first).begin, model.next(model.line(last).end)};
}

void type_text(TextModel& model, std::string_view typed) {
    const TextSpan span = model.selection().span();
    const TextSpan blanks = indentation_at(model, span.begin);
    if (typed == "}" && span.begin == blanks.end) {
        if (const auto opening = unclosed_brace_before(model, span.begin)) {
            const std::string with = std::string(model.text(indentation_at(model, *opening))) + '}';
            model.replace({blanks.begin, span.end}, with, Selection::at(blanks.begin + with.size()));
            return;
        }
    }
    replace_selection(model, typed, TextModel::Change::typing);
}

void paste_text(TextModel& model, std::string_view pasted) {
    if (pasted.starts_with("\xEF\xBB\xBF")) pasted.remove_prefix(3);
    std::string with;
    for (std::size_t at = 0; at < pasted.size(); ++at) {
        if (pasted.substr(at, 2) == "\r\n") continue;
        with += pasted[at] == '\n' || pasted[at] == '\r' ? model.newline() : pasted.substr(at, 1);
    }
    replace_selection(model, with, TextModel::Change::single);
}

void break_line(TextModel& model) {
    TextSpan span = model.selection().span();
    const TextSpan blanks = indentation_at(model, span.begin);
    const std::string fresh =
        std::string(model.newline()).append(model.text({blanks.begin, std::min(blanks.end, span.begin)}));
    const std::string& text = model.text();
    if (span.begin >= blanks.end) {  // No blanks are left at the end of the old line, or added to the new one's.
        while (span.begin > blanks.begin && is_blank_byte(text[span.begin - 1])) --span.begin;
        while (is_blank_byte(text[span.end])) ++span.end;
    }
    const bool opens = span.begin > blanks.begin && text[span.begin - 1] == '{';
    std::string with = opens ? fresh + indent_unit(model) : fresh;
    const std::size_t caret = span.begin + with.size();
    if (opens && text[span.end] == '}') with += fresh;
    model.replace(span, with, Selection::at(caret));
}

void erase_to(TextModel& model, std::size_t offset) {
    const Selection selection = model.selection();
    const TextSpan span = selection.empty() ? Selection{selection.caret, offset}.span() : selection.span();
    model.replace(span, "", Selection::at(span.begin),
                  selection.empty() ? TextModel::Change::erasing : TextModel::Change::single);
}

void erase_backwards(TextModel& model) {
    const std::size_t caret = model.selection().caret;
    const std::string_view before = model.text({model.line_at(caret).begin, caret});
    const bool in_indentation = !before.empty() && before.find_first_not_of(' ') == std::string_view::npos;
    erase_to(model,
             in_indentation ? caret - 1 - (before.size() - 1) % indent_unit(model).size() : model.previous(caret));
}

void indent(TextModel& model) {
    const std::string unit = indent_unit(model);
    if (model.selection().empty()) {
        const std::size_t caret = model.selection().caret;
        const std::size_t past_stop = (caret - model.line_at(caret).begin) % unit.size();
        replace_selection(model, std::string_view(unit).substr(past_stop), TextModel::Change::typing);
        return;
    }
    std::vector<TextChange> splices;
    for (const TextSpan line : lines_to_change(model)) splices.push_back({{line.begin, line.begin}, unit});
    apply_splices(model, splices);
}

void unindent(TextModel& model) {
    const std::string unit = indent_unit(model);
    const std::size_t most = unit == "\t" ? tab_columns : unit.size();
    std::vector<TextChange> splices;
    for (const TextSpan line : lines_to_change(model)) {
        const std::string_view text = model.text(line);
        const std::size_t count =
            text.starts_with('\t') ? 1 : std::min({most, text.size(), text.find_first_not_of(' ')});
        splices.push_back({{line.begin, line.begin + count}, ""});
    }
    apply_splices(model, splices);
}

void toggle_comment(TextModel& model) {
    const std::vector<TextSpan> lines = lines_to_change(model);
    bool all_comments = true;
    std::size_t depth = std::string::npos;
    for (const TextSpan line : lines) {
        all_comments = all_comments && trim(model.text(line)).starts_with("//");
        depth = std::min(depth, indentation_at(model, line.begin).size());
    }
    std::vector<TextChange> splices;
    for (const TextSpan line : lines) {
        if (all_comments) {
            const std::size_t start = line.begin + model.text(line).find("//");
            splices.push_back({{start, start + (model.text()[start + 2] == ' ' ? 3 : 2)}, ""});
        } else {
            splices.push_back({{line.begin + depth, line.begin + depth}, "// "});
        }
    }
    apply_splices(model, splices);
}

void duplicate_lines(TextModel& model) {
    const auto [first, last] = touched_lines(model);
    const TextSpan lines{model.line(first).begin, model.line(last).end};
    const std::string copy = std::string(model.text(lines)).append(model.newline());
    const Selection before = model.selection();
    model.replace({lines.begin, lines.begin}, copy, {before.anchor + copy.size(), before.caret + copy.size()});
}

void move_lines_up(TextModel& model) {
    const LineRange lines = touched_lines(model);
    if (lines.first > 0) swap_lines(model, {lines.first - 1, lines.first - 1}, lines, false);
}

void move_lines_down(TextModel& model) {
    const LineRange lines = touched_lines(model);
    if (lines.last + 1 < model.line_count()) swap_lines(model, lines, {lines.last + 1, lines.last + 1}, true);
}

std::vector<TextSpan> find_all(const TextModel& model, std::string_view wanted) {
    std::vector<TextSpan> found;
    if (wanted.empty()) return found;
    const std::string text = lowercase(wanted) == wanted ? lowercase(model.text()) : model.text();
    for (std::size_t at = text.find(wanted); at != std::string::npos; at = text.find(wanted, at + wanted.size())) {
        found.push_back({at, at + wanted.size()});
    }
    return found;
}

void replace_all(TextModel& model, const std::vector<TextSpan>& spans, std::string_view with) {
    std::vector<TextChange> splices;
    splices.reserve(spans.size());
    for (const TextSpan span : spans) splices.push_back({span, std::string(with)});
    apply_splices(model, splices);
}

}  // namespace wf::ui
