#pragma once

#include <span>
#include <string>
#include <vector>

#include "reader/formula/sheet.hpp"

namespace wf::reader {

struct ParsedValue {
    FormulaNode node;
    int nesting = 0;
};

/// Parses tokens that finish with an `end`. Each name that is not the sheet's, built in or one of `parameters` is added
/// to the sheet as a slider. Throws SceneError.
ParsedValue parse_formula_value(std::span<const FormulaToken> tokens, std::vector<std::string> parameters,
                                Sheet& sheet);

}  // namespace wf::reader
