#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "lexer/formula_tokens.hpp"
#include "reader/formula/formula.hpp"

namespace wf::reader {

/// A line of a sheet, cut into its parts.
struct CutLine {
    SheetLine about;
    FormulaToken first;               ///< Its name or, if it has none, its first token.
    bool whole = false;               ///< It starts with `int`.
    std::vector<FormulaToken> value;  ///< What follows any `=`, and then an `end` token.
    std::vector<FormulaToken> low;    ///< The two parts of its range, likewise. Empty if it has none.
    std::vector<FormulaToken> high;
    std::vector<std::string> heading;  ///< The comments on the lines above it.
};

/// Never fails: mistakes are left in the tokens. A line that is alone and has no range is always of kind `value`, with
/// `first` as any name that it gives the result.
std::vector<CutLine> cut_lines(std::string_view text);

[[noreturn]] void refuse_formula(const FormulaToken& at, std::string message, std::string fix = {});
Diagnostic formula_note(const FormulaToken& at, std::string message, std::string fix);

}  // namespace wf::reader
