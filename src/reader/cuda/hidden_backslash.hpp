#pragma once

#include <optional>
#include <vector>

#include "core/error.hpp"
#include "lexer/tokens.hpp"

namespace wf::reader {

/// Whether it is a `//` comment that takes in the next line's code because its last character ends in a backslash's
/// byte, as some in Shift-JIS do. Its author sees no backslash.
bool hides_code(const Token& comment);
/// The first such comment that is not within a host function of `code`.
std::optional<Token> find_hidden_backslash(const std::vector<Token>& comments, Tokens code);
/// What to say of one. It has no place yet.
Diagnostic hidden_backslash_diagnostic();

}  // namespace wf::reader
