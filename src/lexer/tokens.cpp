#include "lexer/tokens.hpp"

#include <fmt/format.h>

#include <array>

namespace wf {
namespace {

// Longer symbols come before their prefixes.
constexpr auto long_symbols = std::to_array<std::string_view>(
    {"<<<", ">>>", "<<=", ">>=", "...", "::", "->", "++", "--", "<<", ">>", "<=", ">=",
     "==",  "!=",  "&&",  "||",  "+=",  "-=", "*=", "/=", "%=", "&=", "|=", "^=", "##"});

bool is_decimal_digit(char byte) { return byte >= '0' && byte <= '9'; }

bool is_word_byte(char byte) {
    const auto code = static_cast<unsigned char>(byte);
    return is_decimal_digit(byte) || byte == '_' || byte == '$' || code >= 0x80 ||
           ((code | 0x20U) >= 'a' && (code | 0x20U) <= 'z');
}

/// The length of the backslash and newline that `text` starts with, or 0.
std::size_t splice_length(std::string_view text) {
    if (text.starts_with("\\\n")) return 2;
    return text.starts_with("\\\r\n") ? 3 : 0;
}

std::size_t line_comment_length(std::string_view text) {
    std::size_t length = 0;
    while (length < text.size() && text[length] != '\n' && text[length] != '\r') {
        length += std::max<std::size_t>(1, splice_length(text.substr(length)));
    }
    return length;
}

std::size_t length_through(std::string_view text, std::string_view ending, std::size_t from) {
    const auto found = text.find(ending, from);
    return found == std::string_view::npos ? text.size() : found + ending.size();
}

std::size_t quoted_length(std::string_view text) {
    std::size_t length = 1;
    while (length < text.size() && text[length] != text[0] && text[length] != '\n') {
        length += text[length] == '\\' ? std::max<std::size_t>(2, splice_length(text.substr(length))) : 1;
    }
    return length < text.size() && text[length] == text[0] ? length + 1 : std::min(length, text.size());
}

std::size_t number_length(std::string_view text) {
    std::size_t length = 1;
    for (; length < text.size(); ++length) {
        const char byte = text[length];
        const bool exponent_sign =
            (byte == '+' || byte == '-') && std::string_view("eEpP").find(text[length - 1]) != std::string_view::npos;
        const bool separator = byte == '\'' && length + 1 < text.size() && is_word_byte(text[length + 1]);
        if (!is_word_byte(byte) && byte != '.' && !exponent_sign && !separator) break;
    }
    return length;
}

std::pair<Token::Kind, std::size_t> next_token(std::string_view text) {
    using Kind = Token::Kind;
    constexpr std::size_t max_raw_delimiter = 16;
    if (text.empty()) return {Kind::none, 0};
    if (text.starts_with("//")) return {Kind::comment, line_comment_length(text)};
    if (text.starts_with("/*")) return {Kind::comment, length_through(text, "*/", 2)};
    if (text[0] == '"' || text[0] == '\'') return {Kind::string, quoted_length(text)};
    if (is_decimal_digit(text[0]) || (text[0] == '.' && text.size() > 1 && is_decimal_digit(text[1]))) {
        return {Kind::number, number_length(text)};
    }
    if (is_word_byte(text[0])) {
        const auto length = static_cast<std::size_t>(std::ranges::find_if_not(text, is_word_byte) - text.begin());
        const Token word{.text = text.substr(0, length)};
        if (text.substr(length).starts_with('"') && word.is_any({"R", "LR", "uR", "UR", "u8R"})) {
            const std::string_view opening = text.substr(length + 1, max_raw_delimiter + 1);
            if (const auto open = opening.find_first_of("() \t\r\n\\");
                open != std::string_view::npos && opening[open] == '(') {
                const std::string ending = fmt::format("){}\"", opening.substr(0, open));
                return {Kind::string, length_through(text, ending, length + open + 2)};
            }
        }
        return {Kind::name, length};
    }
    for (const std::string_view symbol : long_symbols) {
        if (symbol[0] == text[0] && text.starts_with(symbol)) return {Kind::symbol, symbol.size()};
    }
    return {Kind::symbol, 1};
}

}  // namespace

const Token Tokens::nothing{};

Tokens Tokens::slice(std::size_t from, std::size_t to) const {
    to = std::min(to, size());
    from = std::min(from, to);
    return tokens_.subspan(from, to - from);
}

std::size_t Tokens::after_angles(std::size_t index) const {
    constexpr std::size_t longest = 256;
    if ((*this)[index] != "<") return index;
    std::ptrdiff_t depth = 0;
    for (std::size_t at = index; at < std::min(size(), index + longest) && tokens_[at] != ";"; at = after(at)) {
        if (tokens_[at] == "<") ++depth;
        if (tokens_[at].is_any({">", ">>", ">>>"})) depth -= std::ssize(tokens_[at].text);
        if (depth <= 0) return at + 1;
    }
    return index;
}

std::size_t Tokens::find(std::string_view text, std::size_t from) const {
    while (from < size() && tokens_[from] != text) from = after(from);
    return std::min(from, size());
}

std::vector<Tokens> Tokens::list(Angles angles) const {
    std::vector<Tokens> parts;
    std::size_t start = 0;
    for (std::size_t at = 0; at < size(); at = std::max(after(at), angles == Angles::enclose ? after_angles(at) : 0)) {
        if (tokens_[at] != ",") continue;
        parts.push_back(slice(start, at));
        start = at + 1;
    }
    if (start < size()) parts.push_back(slice(start));
    return parts;
}

std::string Tokens::spelling() const {
    std::string text;
    for (const Token& token : tokens_) {
        if (!text.empty() && is_word_byte(text.back()) && token.kind != Token::Kind::symbol) text += ' ';
        text += token.text;
    }
    return text;
}

Token Lexer::next() {
    while (at_ < text_.size()) {
        if (text_[at_] == '\n') {
            ++at_;
            ++line_;
            starts_line_ = true;
        } else if (text_[at_] == ' ' || (text_[at_] >= '\t' && text_[at_] <= '\r')) {
            ++at_;
        } else if (const std::size_t splice = splice_length(text_.substr(at_))) {
            at_ += splice;
            ++line_;
        } else {
            break;
        }
    }
    const auto [kind, length] = next_token(text_.substr(at_));
    const Token token{.text = text_.substr(at_, length),
                      .begin = static_cast<std::uint32_t>(at_),
                      .end = static_cast<std::uint32_t>(at_ + length),
                      .line = line_,
                      .kind = kind,
                      .starts_line = starts_line_};
    starts_line_ = starts_line_ && kind == Token::Kind::comment;
    line_ += static_cast<int>(std::ranges::count(token.text, '\n'));
    at_ += length;
    return token;
}

std::vector<Token> tokenize(std::string_view text, std::uint16_t file) {
    std::vector<Token> tokens;
    Lexer lexer(text);
    for (Token token = lexer.next(); token.kind != Token::Kind::none; token = lexer.next())
        tokens.emplace_back(token).file = file;
    return tokens;
}

std::vector<Token> without_directives(std::vector<Token> tokens) {
    bool in_directive = false;
    std::size_t kept = 0;
    for (const Token& token : tokens) {
        if (token.starts_line) in_directive = token == "#";
        if (!in_directive && token.kind != Token::Kind::comment) tokens[kept++] = token;
    }
    tokens.resize(kept);
    return tokens;
}

std::vector<QuotedInclude> quoted_includes(std::string_view text) {
    const std::string clean = normalized(text);
    const std::vector<Token> all = tokenize(clean);
    const Tokens tokens(all);
    std::vector<QuotedInclude> includes;
    for (std::size_t at = 0; at < tokens.size(); ++at) {
        if (tokens[at] != "#" || !tokens[at].starts_line || tokens[at + 1] != "include") continue;
        const Token& name = tokens[at + 2];
        if (name.text.size() > 2 && name.text.starts_with('"') && name.text.ends_with('"'))
            includes.push_back(
                {std::string(text.substr(name.begin + 1, name.text.size() - 2)), tokens[at].begin, name.end});
    }
    return includes;
}

std::string normalized(std::string_view text) {
    std::string clean(text);
    if (clean.starts_with("\uFEFF")) clean.replace(0, 3, "   ");
    for (std::size_t at = 0; at < clean.size(); ++at) {
        if (clean[at] == '\r' && clean[at + 1] != '\n') clean[at] = '\n';
        if (clean[at] == '\xC2' && clean[at + 1] == '\xA0') clean[at] = clean[at + 1] = ' ';
    }
    return clean;
}

BracketFault match_brackets(std::span<Token> tokens) {
    constexpr std::string_view openers = "([{";
    constexpr std::string_view closers = ")]}";
    const auto unclosed = [](const Token* token) {
        return BracketFault{token, fmt::format("This '{}' is never closed.", token->text)};
    };
    std::vector<Token*> open;
    for (Token& token : tokens) {
        if (token.kind != Token::Kind::symbol) continue;
        if (openers.find(token.text[0]) != std::string_view::npos) {
            open.push_back(&token);
            if (std::ssize(open) > max_nesting) {
                return {&token, fmt::format("Brackets are nested more than {} deep here.", max_nesting)};
            }
        } else if (const auto kind = closers.find(token.text[0]); kind != std::string_view::npos) {
            if (open.empty() || (*open.back() == "{" && token != "}")) {
                return {&token, fmt::format("This '{}' has no '{}' before it.", token.text, openers[kind])};
            }
            if (open.back()->text[0] != openers[kind]) return unclosed(open.back());
            open.back()->reach = static_cast<std::uint32_t>(&token - open.back());
            open.pop_back();
        }
    }
    return open.empty() ? BracketFault{} : unclosed(open.back());
}

std::string replaced(std::string_view text, std::vector<Replacement> replacements) {
    std::ranges::stable_sort(replacements, {}, [](const Replacement& one) { return std::pair(one.begin, one.end); });
    std::string result;
    std::size_t copied = 0;
    for (const Replacement& replacement : replacements) {
        if (replacement.begin < copied) continue;
        result.append(text.substr(copied, replacement.begin - copied)).append(replacement.text);
        copied = replacement.end;
    }
    return result.append(text.substr(copied));
}

}  // namespace wf
