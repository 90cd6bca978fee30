#pragma once

#include <string>
#include <string_view>

#include "lexer/tokens.hpp"
#include "reader/model.hpp"

// A saved formula is a field file whose `// @formula` lines hold its sheet.
namespace wf::reader {

/// The sheet in the `@formula` lines among the comments.
std::string stated_formula(const std::vector<Token>& comments);

/// Whether the code is still what the formula translates to, apart from its controls' values.
bool is_saved_formula(Tokens code, const std::string& formula);

/// A saved formula's file with another formula in it. Its comments and directives are kept, and so are the values and
/// ranges of the sliders that have no line in the sheet. Throws SceneError.
std::string with_formula(std::string_view file, std::string_view formula);

/// A saved formula's file with another sheet in its `@formula` lines, and its code as it was.
std::string with_formula_directives(std::string_view file, std::string_view formula);

/// The file with a sheet that has a mistake in its `@unfinished` lines, or with none for an empty sheet. Its `@formula`
/// lines and its code stay those of the last sound sheet.
std::string with_unfinished_sheet(std::string_view file, std::string_view sheet);
/// Empty if the file has none.
std::string unfinished_sheet(std::string_view file);

}  // namespace wf::reader
