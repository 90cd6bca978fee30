#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "lexer/tokens.hpp"

namespace wf::scene {

/// A `key=value`. Both point into the source.
struct DirectiveOption {
    std::string_view key;
    std::string_view written;  ///< The value with any quotes around it.

    std::string value() const;
};

/// A comment such as `// @launch size=500x500`.
struct Directive {
    Token comment;
    std::string_view name;
    std::string_view rest;
    bool among_prose = false;  ///< It is one line of a longer comment.

    /// `rest` up to a further `//`.
    std::string_view uncommented() const;
    /// Throws an Error if anything but `key=value` follows the first `skipped` bytes. A value may hold spaces.
    /// `word` may also stand alone, and is then a key with no value.
    std::vector<DirectiveOption> options(std::size_t skipped = 0, std::string_view word = {}) const;
};

/// The directives in the comments of the scene's own file.
std::vector<Directive> find_directives(const std::vector<Token>& comments);
/// The name and the brackets that a `@buffer` line starts with.
struct BufferHead {
    std::string_view name;
    std::vector<std::string_view> extents;
    std::size_t length = 0;
};

/// From a directive's `rest`. Throws Error.
BufferHead buffer_head(std::string_view text);

/// A comment's text, without its markers.
std::string_view comment_text(const Token& comment);
/// The first paragraph of prose in the comments before the first line of code.
std::string leading_description(std::string_view text);
/// A value as a directive writes it.
std::string quoted_if_needed(std::string_view value);

}  // namespace wf::scene
