#pragma once

#include <span>
#include <string_view>

#include "reader/model.hpp"

namespace wf::reader {

struct FormulaVariable {
    std::string_view name;
    std::string_view meaning;
};

struct FormulaFunction {
    std::string_view name;
    std::string_view parameters;  ///< As the reference shows them: `a, b`.
    std::string_view cuda;
    std::string_view helper = {};  ///< The definition of `cuda`, where CUDA has none.
    bool colour = false;

    int arity() const;
};

std::span<const FormulaVariable> formula_variables();
std::span<const FormulaFunction> formula_functions();

/// By lower-case name or a common other spelling (`ln`, `sinf`, `arctan`); null if there is none.
const FormulaFunction* find_formula_function(std::string_view name);
/// Whether a `__constant__` of this name would collide with C++, CUDA or the code around the formula.
bool is_taken_name(std::string_view name);

}  // namespace wf::reader
