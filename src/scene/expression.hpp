#pragma once

#include <functional>
#include <optional>
#include <set>
#include <string>
#include <string_view>
#include <vector>

#include "core/geometry.hpp"
#include "lexer/tokens.hpp"
#include "scene/settings.hpp"

namespace wf::scene {

/// C arithmetic over numbers and variables, such as `width`, `height`, `block.x` or a `@set` name. What cannot be
/// worked out is `unknown` rather than an error, since most host code is beyond us and does not matter.
struct Expression {
    enum class Kind { unknown, number, variable, operation, list };

    Kind kind = Kind::unknown;
    std::string text;   ///< The variable, operator or function.
    std::string label;  ///< The constant or macro whose value this is.
    double value = 0;
    bool integer = true;
    std::vector<Expression> operands;
    std::size_t weight = 1;  ///< Nodes in all.

    static Expression number(double value, bool integer = true);
    static Expression variable(std::string_view name);
    static Expression operation(std::string_view name, std::vector<Expression> operands);
    static Expression list(std::vector<Expression> operands);

    bool known() const { return kind != Kind::unknown; }
    bool is(std::string_view name) const { return kind == Kind::operation && text == name; }
    bool has_variables() const;
};

/// What the names in an expression mean. Each may be left empty.
struct Names {
    std::function<Expression(const std::string& path)> value;  ///< `DIM`, or `threads.x`.
    std::function<Expression(std::string_view name, const std::vector<Expression>& arguments)> call;
    std::function<Expression(Tokens type)> size_of;
};

/// The tokens' brackets must have been matched.
Expression parse_expression(Tokens tokens, const Names& names);
/// Reads what `to_string` writes, and `XxYxZ`. Every name is a variable.
Expression parse_expression(std::string_view text);
std::string to_string(const Expression& expression);

struct Variables {
    Size size;
    Dim3 block;
    const NamedNumbers* numbers = nullptr;  ///< These come before `width` and `height`.
};

/// The names of its variables.
std::set<std::string> variables_in(const Expression& expression);

/// Nothing if it is unknown, a list or a division by zero.
std::optional<double> evaluate(const Expression& expression, const Variables& variables = {});
/// The value of each number in nested lists, in order.
std::vector<std::optional<double>> evaluate_all(const Expression& expression, const Variables& variables = {});
/// The number that a literal spells, with any suffix.
Expression parse_literal(std::string_view text);

}  // namespace wf::scene
