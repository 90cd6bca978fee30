#pragma once

#include <string_view>
#include <vector>

#include "core/error.hpp"
#include "lexer/tokens.hpp"

// Typing mistakes, which the compiler reports in terms that mislead a beginner.
namespace wf::compile {

/// The compiler misses a semicolon only at the next statement, which it then skips. This moves the error to the end of
/// the line that lacks it, and drops those about the skipped statement and its names. `code` is the tokens of `text`.
void place_missing_semicolons(std::vector<Diagnostic>& diagnostics, std::string_view text, Tokens code);

/// A name of CUDA's or of the code's that differs only in case, in underscores or by one letter; else empty.
std::string_view likely_meant(std::string_view name, Tokens code);

}  // namespace wf::compile
