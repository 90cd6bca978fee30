#pragma once

#include <string_view>

namespace wf::reader {

/// Device code that a formula needs and CUDA lacks.
struct FormulaHelper {
    std::string_view name;  ///< Of the function, and after a slash whatever tells its overloads apart: `noise/3`.
    std::string_view code;
    std::string_view needs = {};  ///< The helper that it calls.
};

/// Null where CUDA has the function.
const FormulaHelper* find_formula_helper(std::string_view name);

}  // namespace wf::reader
