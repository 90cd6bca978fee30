#pragma once

#include <cstddef>
#include <string_view>
#include <vector>

#include "lexer/tokens.hpp"

// The statements of a function's body, as far as its brackets and semicolons show them.
namespace wf::inspect {

/// The index after the statement that starts at `at`, with its body and any `else`.
std::size_t statement_end(Tokens tokens, std::size_t at);

/// The statements that have a token on the line, or that enclose it, from the outermost in. Each stands directly
/// within braces, so that another may be put before or after it.
std::vector<Tokens> statements_around(Tokens body, int line);

/// The loops that the line is part of, from the outermost in.
std::vector<Tokens> loops_around(Tokens body, int line);

/// Each place where the tokens are those of `code`.
std::vector<Tokens> occurrences(Tokens tokens, std::string_view code);

/// A `name = value`, as a declaration or a statement has it.
struct WrittenAssignment {
    const Token* name = nullptr;
    Tokens value;
};

std::vector<WrittenAssignment> assignments_in(Tokens tokens);

/// Without any brackets that enclose all of it.
Tokens unbracketed(Tokens expression);

}  // namespace wf::inspect
