#pragma once

#include <cstddef>
#include <set>
#include <string>
#include <string_view>
#include <vector>

#include "reader/formula/helpers.hpp"
#include "reader/formula/sheet.hpp"

// The operators and built-in functions of formulas, as C++. Each throws a SceneError if a term has the wrong type.
namespace wf::reader {

/// The variable in which the code keeps `(x, y)` for `dist`.
inline constexpr std::string_view pixel_point_name = "here";

/// A part of a formula as a C++ expression.
struct FormulaTerm {
    /// How tightly the code's outermost C++ operator binds, so that brackets are written only where needed.
    enum class Binding { choice, either, both, comparison, sum, product, sign, atom };
    /// A `whole` is a C++ integer, which becomes a float before any arithmetic.
    enum class Type { number, whole, truth, point, colour };

    std::string code;
    const FormulaNode* node = nullptr;
    Binding binding = Binding::atom;
    Type type = Type::number;
};

/// What some code relies on, with all that its functions do.
struct FormulaNeeds {
    std::vector<const FormulaHelper*> helpers;  ///< Each after those that it calls.
    std::set<std::size_t> functions;            ///< Indices into `Translator::functions`.
    std::set<std::size_t> definitions;          ///< Indices into `Sheet::entries`.
    std::set<std::string> variables;

    void add(const FormulaHelper* helper);
    void add(const FormulaNeeds& others);
};

/// The term's code as a float, in brackets unless it binds at least that tightly.
std::string number_code(FormulaTerm term, FormulaTerm::Binding at_least = FormulaTerm::Binding::choice);
/// The term with a whole number made a float.
FormulaTerm as_value(FormulaTerm term);

/// `e^x` becomes `expf(x)`, which needs no `e`.
bool is_power_of_e(const FormulaNode& node);
/// Applies a node that is an operator, a pair or a built-in function to its operands.
FormulaTerm combine_terms(const FormulaNode& node, std::vector<FormulaTerm> operands, FormulaNeeds& needs);

std::string_view cuda_type(FormulaTerm::Type type);
/// `20.0f`
std::string float_literal(float value);

}  // namespace wf::reader
