#include "reader/formula/lines.hpp"

#include <algorithm>
#include <initializer_list>
#include <span>
#include <utility>

#include "core/text.hpp"

namespace wf::reader {
namespace {

using LineTokens = std::span<const FormulaToken>;

bool is_symbol_at(LineTokens tokens, std::size_t at, std::initializer_list<std::string_view> symbols) {
    return at < tokens.size() && tokens[at].kind == FormulaToken::Kind::symbol &&
           std::ranges::count(symbols, tokens[at].text) > 0;
}

bool is_name_at(LineTokens tokens, std::size_t at) {
    return at < tokens.size() && tokens[at].kind == FormulaToken::Kind::name;
}

bool starts_with_int(LineTokens tokens) {
    return is_name_at(tokens, 1) && tokens[0].text == "int" && tokens[1].line == tokens[0].line;
}

/// The number of tokens in the `k =`, `int n =` or `f(a, b) =` that they start with, or 0.
std::size_t left_side_length(LineTokens tokens) {
    if (!is_name_at(tokens, 0)) return 0;
    std::size_t at = starts_with_int(tokens) ? 2 : 1;
    if (at == 1 && is_symbol_at(tokens, at, {"("})) {
        ++at;
        while (is_name_at(tokens, at) || is_symbol_at(tokens, at, {","})) ++at;
        if (!is_symbol_at(tokens, at++, {")"})) return 0;
    }
    return is_symbol_at(tokens, at, {"="}) ? at + 1 : 0;
}

/// The number of tokens in the first line. It runs on within brackets and at an operator, but never into a definition.
std::size_t line_length(LineTokens tokens) {
    const std::initializer_list<std::string_view> joining{"+", "*",  "/", "%",  "^",  "?",  ":",
                                                          "<", "<=", ">", ">=", "==", "!=", "&&"};
    int depth = 0;
    for (std::size_t at = 0; at < tokens.size(); ++at) {
        if (is_symbol_at(tokens, at, {";"})) return at;
        if (at > 0 && tokens[at].line != tokens[at - 1].line) {
            const bool after_or = at > 1 && is_symbol_at(tokens, at - 2, {"|"}) &&
                                  is_symbol_at(tokens, at - 1, {"|"}) && tokens[at - 2].spaced;
            // A new line may well start with a minus, as in `-sin(x)`, but seldom with a space after it.
            const bool subtracts = is_symbol_at(tokens, at, {"-"}) && at + 1 < tokens.size() && tokens[at + 1].spaced;
            const bool runs_on = depth > 0 || after_or || subtracts || is_symbol_at(tokens, at, joining) ||
                                 is_symbol_at(tokens, at - 1, joining) || is_symbol_at(tokens, at - 1, {"-", "="});
            if (!runs_on || left_side_length(tokens.subspan(at)) > 0) return at;
        }
        if (is_symbol_at(tokens, at, {"("})) ++depth;
        if (is_symbol_at(tokens, at, {")"})) --depth;
    }
    return tokens.size();
}

/// `part` lies within a line, after at least one token if it is empty.
std::vector<FormulaToken> with_end_token(LineTokens part, std::string_view text) {
    const FormulaToken& last = *(part.end() - 1);
    const std::string_view typed = text.substr(last.begin, last.end - last.begin);
    const auto width = std::ssize(typed) - std::ranges::count_if(typed, continues_character);
    std::vector<FormulaToken> tokens(part.begin(), part.end());
    tokens.push_back(
        {.line = last.line, .column = last.column + static_cast<int>(width), .begin = last.end, .end = last.end});
    return tokens;
}

/// Moves the `[low..high]` that the value ends with, if it does, into the line.
void cut_range(LineTokens& value, std::string_view text, CutLine& line) {
    if (!is_symbol_at(value, value.size() - 1, {")"})) return;
    std::size_t dots = 0;
    int depth = 0;
    for (std::size_t at = value.size(); at-- > 0;) {
        if (depth == 1 && is_symbol_at(value, at, {".."})) dots = at;
        if (is_symbol_at(value, at, {")"})) ++depth;
        if (!is_symbol_at(value, at, {"("}) || --depth > 0) continue;
        if (dots == 0) return;
        line.low = with_end_token(value.subspan(at + 1, dots - at - 1), text);
        line.high = with_end_token(value.subspan(dots + 1, value.size() - dots - 2), text);
        value = value.first(at);
        return;
    }
}

/// The value's tokens with `0` for each number and no signs: `(0,0)` for a point.
std::string literal_shape(LineTokens value) {
    std::string shape;
    for (std::size_t at = 0; at < value.size(); ++at) {
        const bool sign = is_symbol_at(value, at, {"-", "+"}) && (at == 0 || is_symbol_at(value, at - 1, {"(", ","}));
        if (!sign) shape += (value[at].kind == FormulaToken::Kind::number ? "0" : value[at].text) + " ";
    }
    return shape;
}

CutLine cut_line(LineTokens tokens, std::string_view text) {
    using Kind = SheetLine::Kind;
    const std::size_t left = left_side_length(tokens);
    const bool whole = left > 0 && starts_with_int(tokens);
    CutLine line{.about = {.line = tokens[0].line, .begin = tokens[0].begin, .end = tokens.back().end},
                 .first = tokens[whole ? 1 : 0],
                 .whole = whole};
    LineTokens value = tokens.subspan(left);
    const bool is_function = left > 3;
    if (left > 0 && !is_function) cut_range(value, text, line);
    line.value = with_end_token(value, text);
    if (left == 0) return line;

    line.about.name = line.first.text;
    for (std::size_t at = 2; is_function && at < left; ++at) {
        if (is_name_at(tokens, at)) line.about.parameters.push_back(tokens[at].text);
    }
    const std::string shape = literal_shape(value);
    const bool slides = whole || !line.low.empty() || shape == "0 " || shape == "true " || shape == "false ";
    line.about.kind = is_function             ? Kind::function
                      : shape == "( 0 , 0 ) " ? Kind::point
                      : slides                ? Kind::slider
                                              : Kind::definition;
    return line;
}

void attach_comments(const std::vector<FormulaToken>& comments, std::string_view text, std::vector<CutLine>& lines) {
    for (const FormulaToken& comment : comments) {
        const auto next =
            std::ranges::find_if(lines, [&](const CutLine& it) { return it.about.begin > comment.begin; });
        const bool beside = next != lines.begin() && next[-1].about.end > text.rfind('\n', comment.begin) + 1;
        if (beside || (next != lines.begin() && next[-1].about.end > comment.begin)) {
            std::string& help = next[-1].about.help;
            help.append(help.empty() ? "" : " ").append(comment.text);
        } else if (next != lines.end()) {
            next->heading.push_back(comment.text);
        }
    }
}

}  // namespace

std::vector<CutLine> cut_lines(std::string_view text) {
    std::vector<FormulaToken> tokens;
    std::vector<FormulaToken> comments;
    for (FormulaToken& token : formula_tokens(text)) {
        if (token.kind == FormulaToken::Kind::end) break;
        (token.kind == FormulaToken::Kind::comment ? comments : tokens).push_back(std::move(token));
    }
    std::vector<CutLine> lines;
    for (LineTokens rest = tokens; !rest.empty();) {
        const std::size_t length = line_length(rest);
        if (length > 0) lines.push_back(cut_line(rest.first(length), text));
        rest = rest.subspan(std::max<std::size_t>(length, 1));
    }
    attach_comments(comments, text, lines);
    // There `z =` and `f(x, y) =` only name the result, and `k = 20` is the value 20.
    if (lines.size() == 1 && lines[0].low.empty() && !lines[0].whole) {
        lines[0].about.kind = SheetLine::Kind::value;
        lines[0].about.name.clear();
        lines[0].about.parameters.clear();
    }
    return lines;
}

std::vector<SheetLine> sheet_lines(std::string_view text) {
    std::vector<SheetLine> lines;
    for (CutLine& line : cut_lines(text.substr(0, max_formula_bytes))) lines.push_back(std::move(line.about));
    return lines;
}

void refuse_formula(const FormulaToken& at, std::string message, std::string fix) {
    Diagnostic error = formula_note(at, std::move(message), std::move(fix));
    error.severity = Severity::error;
    throw SceneError(SceneError::Kind::compile, {std::move(error)});
}

Diagnostic formula_note(const FormulaToken& at, std::string message, std::string fix) {
    return {Severity::note, "formula", at.line, at.column, std::move(message), std::move(fix)};
}

}  // namespace wf::reader
