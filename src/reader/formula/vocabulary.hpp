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
    enum class Form {
        numbers,      ///< Takes `arity` numbers.
        colour,       ///< The same, and gives a colour.
        coordinates,  ///< Takes one to three numbers, of which a point is two.
        points,       ///< Takes points, each of which may be given as two numbers.
        sum,
    };

    std::string_view name;
    std::string_view parameters;  ///< As the reference shows them: `a, b`.
    std::string_view meaning;
    std::string_view cuda;  ///< CUDA's own function, or one of `formula/helpers.hpp`.
    Form form = Form::numbers;
    /// Unless a bracket follows at once, the name is a slider's. Saved formulas have sliders called `noise` or
    /// `length`.
    bool only_when_called = false;

    int arity() const;
};

std::span<const FormulaVariable> formula_variables();
std::span<const FormulaFunction> formula_functions();

/// By lower-case name or a common other spelling (`ln`, `sinf`, `arctan`); null if there is none.
const FormulaFunction* find_formula_function(std::string_view name);
/// By lower-case name.
bool is_formula_variable(std::string_view name);
/// Whether a `__constant__` of this name would collide with C++, CUDA or the code around the formula.
bool is_taken_name(std::string_view name);

}  // namespace wf::reader
