#pragma once

#include <string>
#include <string_view>

#include "inspect/source/listing.hpp"

// Replacements that keep to the file's own indentation and line endings. No run of tokens here may be empty.
namespace wf::inspect {

Replacement in_place_of(Tokens tokens, std::string code);
Replacement statement_before(const SourceFile& source, Tokens statement, std::string_view code);
/// It goes after any comment that ends the statement's line.
Replacement statement_after(const SourceFile& source, Tokens statement, std::string_view code);

/// The expression, in brackets if it is more than a name or a number.
std::string as_operand(Tokens expression);

}  // namespace wf::inspect
