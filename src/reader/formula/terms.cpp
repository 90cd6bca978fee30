#include "reader/formula/terms.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <utility>

namespace wf::reader {
namespace {

using TermBinding = FormulaTerm::Binding;
using TermType = FormulaTerm::Type;

std::string bracketed(FormulaTerm term, TermBinding at_least) {
    return term.binding < at_least ? "(" + term.code + ")" : std::move(term.code);
}

std::string truth_code(FormulaTerm term, TermBinding at_least) {
    if (term.type == TermType::truth) return bracketed(std::move(term), at_least);
    return bracketed({number_code(std::move(term), TermBinding::sum) + " != 0.0f", nullptr, TermBinding::comparison},
                     at_least);
}

TermBinding binding_of(std::string_view symbol) {
    if (symbol == "||") return TermBinding::either;
    if (symbol == "&&") return TermBinding::both;
    if (symbol == "+" || symbol == "-") return TermBinding::sum;
    return symbol == "*" || symbol == "/" ? TermBinding::product : TermBinding::comparison;
}

/// The helper for arithmetic on points, if there is any.
const FormulaHelper* point_operator(TermType left, std::string_view symbol, TermType right) {
    const bool adds = binding_of(symbol) == TermBinding::sum;
    if (left == TermType::point && adds == (right == TermType::point))
        return find_formula_helper(fmt::format("operator/{}", symbol));
    const bool scales = left != TermType::point && symbol == "*" && right == TermType::point;
    return scales ? find_formula_helper("operator/number*") : nullptr;
}

/// The right side is bracketed even at equal precedence, because float arithmetic is not associative.
FormulaTerm binary_term(FormulaTerm left, std::string_view symbol, FormulaTerm right, FormulaNeeds& needs) {
    const TermBinding binding = binding_of(symbol);
    const FormulaHelper* const on_points = point_operator(left.type, symbol, right.type);
    needs.add(on_points);
    const auto operand = [&](FormulaTerm& term, TermBinding at_least, bool beside_float) {
        if (binding <= TermBinding::both) return truth_code(std::move(term), at_least);
        const bool as_it_is = term.type == TermType::whole ? beside_float : term.type == TermType::point && on_points;
        return as_it_is ? bracketed(std::move(term), at_least) : number_code(std::move(term), at_least);
    };
    const FormulaNode* const node = left.node;
    std::string code = operand(left, binding, right.type != TermType::whole);
    code +=
        fmt::format(" {} {}", symbol, operand(right, static_cast<TermBinding>(static_cast<int>(binding) + 1), true));
    const TermType type = on_points                            ? TermType::point
                          : binding <= TermBinding::comparison ? TermType::truth
                                                               : TermType::number;
    return {std::move(code), node, binding, type};
}

/// Numbers and points as the vectors that a function takes: `length(x, y)` and `length(p)` both pass one float2.
std::vector<std::string> point_arguments(const FormulaNode& node, std::vector<FormulaTerm> terms) {
    std::vector<std::string> points;
    for (std::size_t at = 0; at < terms.size(); ++at) {
        if (terms[at].type == TermType::point) {
            points.push_back(std::move(terms[at].code));
        } else if (at + 1 < terms.size() && terms[at + 1].type != TermType::point) {
            points.push_back(fmt::format("make_float2({}, {})", number_code(terms[at]), number_code(terms[at + 1])));
            ++at;
        } else {
            refuse_formula(terms[at].node->at, fmt::format("{} needs a point here, not a number.", node.name),
                           "Make one with a line such as p = (0.3, -0.2).");
        }
    }
    return points;
}

FormulaTerm call_on_points(const FormulaNode& node, std::vector<FormulaTerm> terms, FormulaNeeds& needs) {
    std::vector<std::string> points = point_arguments(node, std::move(terms));
    if (points.size() == 1 && node.function->name == "dist") {
        points.emplace_back(pixel_point_name);
        needs.variables.emplace(pixel_point_name);
    }
    if (points.size() != 2)
        refuse_formula(node.at, fmt::format("{} takes two points, not {}.", node.name, points.size()));
    needs.add(find_formula_helper(node.function->cuda));
    return {fmt::format("{}({})", node.function->cuda, fmt::join(points, ", ")), &node};
}

FormulaTerm call_on_coordinates(const FormulaNode& node, std::vector<FormulaTerm> terms, FormulaNeeds& needs) {
    std::vector<std::string> numbers;
    for (FormulaTerm& term : terms) {
        if (term.type == TermType::point) {
            for (const char* part : {".x", ".y"}) numbers.push_back(bracketed(term, TermBinding::atom) + part);
        } else {
            numbers.push_back(number_code(term));
        }
    }
    if (numbers.size() > 3)
        refuse_formula(node.at, fmt::format("{} takes at most three numbers, and a point is two.", node.name));
    if (numbers.size() == 1) numbers.emplace_back("0.0f");
    needs.add(find_formula_helper(fmt::format("{}/{}", node.function->cuda, numbers.size())));
    const bool one_point = terms.size() == 1 && terms[0].type == TermType::point;
    const std::string vector =
        one_point ? terms[0].code : fmt::format("make_float{}({})", numbers.size(), fmt::join(numbers, ", "));
    return {fmt::format("{}({})", node.function->cuda, vector), &node};
}

FormulaTerm call_term(const FormulaNode& node, const FormulaFunction& function, std::vector<FormulaTerm> terms,
                      FormulaNeeds& needs) {
    using Form = FormulaFunction::Form;
    if (function.form == Form::points) return call_on_points(node, std::move(terms), needs);
    if (function.form == Form::coordinates) return call_on_coordinates(node, std::move(terms), needs);
    needs.add(find_formula_helper(function.cuda));
    std::vector<std::string> codes;
    codes.reserve(terms.size());
    for (FormulaTerm& term : terms) codes.push_back(number_code(std::move(term)));
    return {fmt::format("{}({})", function.cuda, fmt::join(codes, ", ")), &node, TermBinding::atom,
            function.form == Form::colour ? TermType::colour : TermType::number};
}

FormulaTerm power_term(const FormulaNode& node, std::vector<FormulaTerm> terms, FormulaNeeds& needs) {
    const std::string_view name = is_power_of_e(node)       ? "exp"
                                  : terms[1].code == "2.0f" ? "square"
                                  : terms[1].code == "3.0f" ? "cube"
                                                            : "pow";
    if (name != "pow") terms.erase(terms.begin() + (name == "exp" ? 0 : 1));
    return call_term(node, *find_formula_function(name), std::move(terms), needs);
}

FormulaTerm prefix_term(const FormulaNode& node, FormulaTerm operand, FormulaNeeds& needs) {
    if (node.name == "!")
        return {"!" + truth_code(std::move(operand), TermBinding::sign), &node, TermBinding::sign, TermType::truth};
    if (operand.type != TermType::point)
        return {"-" + number_code(std::move(operand), TermBinding::atom), &node, TermBinding::sign};
    needs.add(find_formula_helper("operator/negation"));
    return {"-" + bracketed(std::move(operand), TermBinding::atom), &node, TermBinding::sign, TermType::point};
}

FormulaTerm choice_term(const FormulaNode& node, std::vector<FormulaTerm> terms) {
    const TermType type =
        terms[1].type == terms[2].type && terms[1].type >= TermType::point ? terms[1].type : TermType::number;
    const auto branch = type == TermType::number ? number_code : bracketed;
    std::string code = truth_code(std::move(terms[0]), TermBinding::either);
    code += " ? " + branch(std::move(terms[1]), TermBinding::either);
    code += " : " + branch(std::move(terms[2]), TermBinding::choice);
    return {std::move(code), &node, TermBinding::choice, type};
}

}  // namespace

void FormulaNeeds::add(const FormulaHelper* helper) {
    if (helper == nullptr || std::ranges::count(helpers, helper) > 0) return;
    add(find_formula_helper(helper->needs));
    helpers.push_back(helper);
}

void FormulaNeeds::add(const FormulaNeeds& others) {
    for (const FormulaHelper* helper : others.helpers) add(helper);
    functions.insert(others.functions.begin(), others.functions.end());
    definitions.insert(others.definitions.begin(), others.definitions.end());
    variables.insert(others.variables.begin(), others.variables.end());
}

std::string number_code(FormulaTerm term, TermBinding at_least) {
    if (term.type == TermType::colour) {
        refuse_formula(term.node->at, "A colour is the whole result: it cannot be part of a calculation.",
                       "Calculate inside the brackets of rgb() or hsv().");
    }
    if (term.type == TermType::point) {
        const bool typed_here = term.node->kind == FormulaNode::Kind::pair;
        refuse_formula(term.node->at, "This is a point, where a number is needed.",
                       typed_here ? "Two numbers in brackets make a point. A decimal has a dot: 0.5."
                                  : "For a point p, write p.x, p.y, length(p) or dist(p).");
    }
    return term.type == TermType::number ? bracketed(std::move(term), at_least) : "float(" + term.code + ")";
}

FormulaTerm as_value(FormulaTerm term) {
    const FormulaNode* const node = term.node;
    if (term.type == TermType::whole) return {number_code(std::move(term)), node};
    return term;
}

bool is_power_of_e(const FormulaNode& node) {
    return node.kind == FormulaNode::Kind::power && node.operands[0].kind == FormulaNode::Kind::variable &&
           node.operands[0].name == "e";
}

FormulaTerm combine_terms(const FormulaNode& node, std::vector<FormulaTerm> operands, FormulaNeeds& needs) {
    using Kind = FormulaNode::Kind;
    if (node.kind == Kind::call) return call_term(node, *node.function, std::move(operands), needs);
    if (node.kind == Kind::power) return power_term(node, std::move(operands), needs);
    if (node.kind == Kind::choice) return choice_term(node, std::move(operands));
    FormulaTerm first = std::move(operands[0]);
    if (node.kind == Kind::prefix) return prefix_term(node, std::move(first), needs);
    if (node.kind == Kind::pair) {
        return {fmt::format("make_float2({}, {})", number_code(first), number_code(operands[1])), &node,
                TermBinding::atom, TermType::point};
    }
    if (node.kind == Kind::component) {
        if (first.type != TermType::point)
            refuse_formula(node.at, fmt::format("This is not a point, so it has no .{}.", node.name));
        return {bracketed(std::move(first), TermBinding::atom) + "." + node.name, &node};
    }
    for (std::size_t at = 1; at < operands.size(); ++at)
        first = binary_term(std::move(first), node.operators[at - 1], std::move(operands[at]), needs);
    return first;
}

std::string_view cuda_type(TermType type) {
    if (type == TermType::point) return "float2";
    if (type == TermType::colour) return "float3";
    return type == TermType::truth ? "bool" : "float";
}

std::string float_literal(float value) {
    const std::string digits = fmt::to_string(value);
    return digits + (digits.find_first_of(".e") == std::string::npos ? ".0f" : "f");
}

}  // namespace wf::reader
