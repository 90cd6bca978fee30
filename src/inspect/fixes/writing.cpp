#include "inspect/fixes/writing.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <utility>

#include "core/text.hpp"

namespace wf::inspect {
namespace {

/// What starts a further line like the token's own.
std::string line_break_like(std::string_view text, const Token& token) {
    const std::size_t start = text.rfind('\n', token.begin) + 1;
    const std::string_view indentation = text.substr(start, text.find_first_not_of(" \t", start) - start);
    return fmt::format("{}{}", text.find("\r\n") == std::string_view::npos ? "\n" : "\r\n", indentation);
}

}  // namespace

Replacement in_place_of(Tokens tokens, std::string code) {
    return {tokens[0].begin, tokens.back().end, std::move(code)};
}

Replacement statement_before(const SourceFile& source, Tokens statement, std::string_view code) {
    const Token& first = statement[0];
    return {first.begin, first.begin,
            fmt::format("{}{}", code, first.starts_line ? line_break_like(source.text(), first) : " ")};
}

Replacement statement_after(const SourceFile& source, Tokens statement, std::string_view code) {
    const std::string_view text = source.text();
    const std::size_t end = statement.back().end;
    const std::size_t line_end = std::min(text.find_first_of("\r\n", end), text.size());
    const std::string_view rest = trim(text.substr(end, line_end - end));
    if (!rest.empty() && !rest.starts_with("//")) return {end, end, fmt::format(" {}", code)};
    return {line_end, line_end, fmt::format("{}{}", line_break_like(text, statement[0]), code)};
}

std::string as_operand(Tokens expression) {
    const bool plain = expression.size() == 1 || (expression.size() == 3 && expression[1].is_any({".", "->"})) ||
                       (expression[0] == "(" && expression.after(0) == expression.size());
    return plain ? spell(expression) : fmt::format("({})", spell(expression));
}

}  // namespace wf::inspect
