#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <initializer_list>
#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace wf {

/// How deep brackets, macros and `#if` may nest.
inline constexpr int max_nesting = 200;

struct Token {
    enum class Kind : std::uint8_t { none, name, number, string, symbol, comment };

    std::string_view text;
    std::string_view macro;  ///< The macro that it came from, in which case its place is that of the macro's use.
    std::uint32_t begin = 0;
    std::uint32_t end = 0;
    std::uint32_t reach = 0;  ///< For an opening bracket: how many tokens further its partner is.
    int line = 0;
    std::uint16_t file = 0;
    Kind kind = Kind::none;
    bool starts_line = false;

    bool is_name() const { return kind == Kind::name; }
    bool is_any(std::initializer_list<std::string_view> texts) const {
        return std::ranges::find(texts, text) != texts.end();
    }
    bool operator==(std::string_view other) const { return text == other; }
};

/// A run of tokens. Looking past either end gives an empty token, so that half-typed code needs no checks of its own.
class Tokens {
  public:
    Tokens() = default;
    Tokens(std::span<const Token> tokens) : tokens_(tokens) {}
    Tokens(const std::vector<Token>& tokens) : tokens_(tokens) {}

    const Token& operator[](std::size_t index) const { return index < size() ? tokens_[index] : nothing; }
    const Token& back() const { return (*this)[size() - 1]; }
    std::size_t size() const { return tokens_.size(); }
    bool empty() const { return tokens_.empty(); }
    const Token* begin() const { return tokens_.data(); }
    const Token* end() const { return tokens_.data() + size(); }

    Tokens slice(std::size_t from, std::size_t to = SIZE_MAX) const;
    /// The index after this token and, if it opens a bracket, after all that it encloses.
    std::size_t after(std::size_t index) const { return index + (*this)[index].reach + 1; }
    /// What the bracket that opens there encloses.
    Tokens inside(std::size_t index) const { return slice(index + 1, index + (*this)[index].reach); }
    /// The index after the template arguments that open there; `index` itself if they never close.
    std::size_t after_angles(std::size_t index) const;
    /// The first index of `text` outside brackets, or `size()`.
    std::size_t find(std::string_view text, std::size_t from = 0) const;
    bool mentions(std::string_view text) const { return std::find(begin(), end(), text) != end(); }

    enum class Angles { compare, enclose };
    /// Splits at the commas outside brackets.
    std::vector<Tokens> list(Angles angles = Angles::compare) const;
    std::string spelling() const;

  private:
    static const Token nothing;
    std::span<const Token> tokens_;
};

/// Cuts CUDA text into tokens, one at a time. It never fails: a byte that starts no token is a symbol, an unclosed
/// string ends with its line, and an unclosed comment with the text.
class Lexer {
  public:
    /// `from` must be at the start of a line or of its first token. Lines are counted from there.
    explicit Lexer(std::string_view text, std::size_t from = 0) : text_(text), at_(from) {}

    /// At the end, an empty token of kind `none`.
    Token next();

  private:
    std::string_view text_;
    std::size_t at_;
    int line_ = 1;
    bool starts_line_ = true;
};

/// All of the lexer's tokens, comments included.
std::vector<Token> tokenize(std::string_view text, std::uint16_t file = 0);

/// Without the comments, and without the lines that start with `#`.
std::vector<Token> without_directives(std::vector<Token> tokens);

/// An `#include "name"`.
struct QuotedInclude {
    std::string name;
    std::size_t begin = 0;
    std::size_t end = 0;
};

/// Those within comments do not count, but those that an `#if` rules out do.
std::vector<QuotedInclude> quoted_includes(std::string_view text);

/// Makes a byte-order mark and no-break spaces blank, and a lone CR a newline. Every offset stays as it was.
std::string normalized(std::string_view text);

struct BracketFault {
    const Token* token = nullptr;  ///< Null if all is well.
    std::string message;
};

/// Sets every `Token::reach`.
BracketFault match_brackets(std::span<Token> tokens);

struct Replacement {
    std::size_t begin = 0;
    std::size_t end = 0;
    std::string text;
};

/// Of replacements that overlap, the first in the text counts.
std::string replaced(std::string_view text, std::vector<Replacement> replacements);

}  // namespace wf
