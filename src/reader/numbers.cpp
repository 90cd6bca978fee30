#include <fmt/format.h>

#include <algorithm>

#include "core/text.hpp"
#include "lexer/formula_tokens.hpp"
#include "reader/cuda/code.hpp"
#include "reader/cuda/outline.hpp"
#include "reader/edit.hpp"
#include "reader/formula/formula.hpp"
#include "scene/expression.hpp"

namespace wf::reader {
namespace {

template <typename IsTaken>
std::string unused_name(std::string_view stem, const IsTaken& is_taken) {
    std::string name(stem);
    for (int number = 2; is_taken(name); ++number) name = fmt::format("{}{}", stem, number);
    return name;
}

/// What the literal is assigned to, which makes a better name for its slider than we could invent.
std::string slider_stem(Tokens body, std::size_t at) {
    if (body[at - 1] == "=" && body[at - 2].is_name() && body[at + 1].is_any({";", ","})) {
        return fmt::format("{}_value", body[at - 2].text);
    }
    return "slider";
}

/// Whether the compiler needs a constant there, as far as the statement's own tokens tell.
bool needs_constant(Tokens body, std::size_t at) {
    std::size_t start = at;
    while (start > 0 && !body[start - 1].is_any({";", "{", "}"})) --start;
    const Tokens before = body.slice(start, at);
    if (before.mentions("constexpr") || before.mentions("static") || before.mentions("__shared__")) return true;
    if (before[0] == "case" && !before.mentions(":")) return true;
    const std::size_t bracket = before.find("[");
    const bool declares_array = bracket < before.size() && before[bracket - 2].is_name() &&
                                !before[bracket - 2].is_any({"return", "else"}) && !before.mentions("=");
    return declares_array || (body[at - 1] == "<" && body[at + 1] == ">");
}

std::optional<NumberLiteral> number_in_formula(std::string_view text, std::size_t offset) {
    for (const FormulaToken& token : formula_tokens(text)) {
        if (token.kind != FormulaToken::Kind::number || offset < token.begin || offset > token.end) continue;
        const auto value = to_number<double>(token.text);
        if (!value) break;
        // A minus before it is no part of it, since that of `-2^x` applies to the power.
        NumberLiteral literal{.begin = token.begin, .end = token.end, .value = *value};
        literal.suffix = text.substr(0, token.end).substr(token.begin + token.text.size());
        return literal;
    }
    return std::nullopt;
}

NewSlider slider_in_formula(const Source& source, const NumberLiteral& literal) {
    const std::vector<FormulaToken> tokens = formula_tokens(source.text);
    const std::string name = unused_name("k", [&](const std::string& wanted) {
        return std::ranges::any_of(tokens, [&](const FormulaToken& token) { return lowercase(token.text) == wanted; });
    });
    // Only these would run into the name, or make it a call.
    const auto next = std::ranges::lower_bound(tokens, literal.end, {}, &FormulaToken::begin);
    const bool multiplies =
        next != tokens.end() && !next->spaced && (next->kind == FormulaToken::Kind::name || next->text == "(");
    const std::vector<SheetLine> lines = sheet_lines(source.text);
    for (const SheetLine& line : lines) {
        const bool is_control = line.kind == SheetLine::Kind::slider || line.kind == SheetLine::Kind::point;
        if (is_control && literal.begin >= line.begin && literal.end <= line.end)
            throw Error(fmt::format("This number belongs to {}, which is a control already.", line.name));
    }
    // Its line goes first, after any comments.
    const std::size_t top = lines.empty() ? 0 : source.text.rfind('\n', lines.front().begin) + 1;
    const char* newline = source.text.find("\r\n") == std::string::npos ? "\n" : "\r\n";
    std::string text = replaced(source.text, {{literal.begin, literal.end, name + (multiplies ? "*" : "")}});
    return {text.insert(top, fmt::format("{} = {}{}", name, literal.value, newline)), name};
}

}  // namespace

std::optional<NumberLiteral> number_at(const Source& source, std::size_t offset) {
    if (source.is_formula) return number_in_formula(source.text, offset);
    const std::string text = normalized(source.text);
    const std::vector<Token> all = tokenize(text);
    const Tokens tokens(all);
    for (std::size_t at = 0; at < tokens.size() && tokens[at].begin <= offset + 1; ++at) {
        const Token& token = tokens[at];
        if (token.kind != Token::Kind::number) continue;
        const std::string_view digits = token.text;
        const Token& before = tokens[at - 2];
        const bool negated =
            tokens[at - 1] == "-" && tokens[at - 1].end == token.begin &&
            ((before.kind == Token::Kind::symbol && !before.is_any({")", "]", "++", "--"})) || before == "return");
        NumberLiteral literal{.begin = token.begin - (negated ? 1U : 0U), .end = token.begin + digits.size()};
        if (offset < literal.begin || offset > literal.end) continue;
        const Expression number = parse_literal(digits);
        const auto value = evaluate(number);
        if (!value || lowercase(digits).starts_with("0x")) return std::nullopt;
        literal.value = negated ? -*value : *value;
        literal.integer = number.integer;
        literal.suffix = digits.substr(digits.find_last_not_of("fFuUlL") + 1);
        return literal;
    }
    return std::nullopt;
}

NewSlider make_slider(const Source& source, const NumberLiteral& literal) {
    if (source.is_formula) return slider_in_formula(source, literal);
    const Code code(source, source.text);
    const Outline outline(code.tokens());
    const Token* token = std::find_if(code.tokens().begin(), code.tokens().end(), [&](const Token& it) {
        return it.file == 0 && it.begin < literal.end && it.end >= literal.end;
    });
    const Item* item = token == code.tokens().end() ? nullptr : outline.around(token);
    if (item == nullptr || !item->has_body || token < item->body.begin() ||
        (!item->on_device && item->kind != Item::Kind::type)) {
        throw Error("Only a number within a kernel or a __device__ function can become a slider.");
    }
    const auto at = static_cast<std::size_t>(token - item->body.begin());
    if (needs_constant(item->body, at))
        throw Error("The compiler must know this number, so it cannot become a slider.");

    const std::vector<Token> written = tokenize(code.files()[0].text);
    const std::string name = unused_name(slider_stem(item->body, at),
                                         [&](const std::string& wanted) { return Tokens(written).mentions(wanted); });
    const std::string spelled = source.text.substr(literal.begin, literal.end - literal.begin);
    const std::string suffix = lowercase(literal.suffix);
    const char* type = literal.integer ? (suffix.find('u') != std::string::npos ? "unsigned" : "int")
                       : suffix == "f" ? "float"
                                       : "double";

    // The declaration goes above the function and the comments that introduce it.
    auto first = std::ranges::find(written, item->tokens[0].begin, &Token::begin);
    if (first == written.end()) first = written.begin();
    while (first != written.begin() && first[-1].kind == Token::Kind::comment && first[-1].starts_line &&
           first[-1].line + 1 == first->line && first[-1].line > 1 &&
           first[-1].text.find('@') == std::string_view::npos) {
        --first;
    }
    const std::size_t place = first->begin;
    const char* newline = source.text.find("\r\n") == std::string::npos ? "\n" : "\r\n";
    const std::string declaration = fmt::format("__constant__ {} {} = {};{}{}", type, name, spelled, newline, newline);
    return {replaced(source.text, {{place, place, declaration}, {literal.begin, literal.end, name}}), name};
}

}  // namespace wf::reader
