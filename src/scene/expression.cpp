#include "scene/expression.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <charconv>
#include <cmath>
#include <numbers>
#include <utility>

#include "core/error.hpp"
#include "core/text.hpp"

namespace wf::scene {
namespace {

// These bound the depth of every recursion over an expression.
constexpr std::size_t max_expression_tokens = 600;
constexpr std::size_t max_expression_weight = 600;

constexpr int tightest = 11;

int precedence(std::string_view symbol) {
    constexpr std::pair<std::string_view, int> table[] = {
        {"||", 1}, {"&&", 2}, {"|", 3},  {"^", 4},  {"&", 5}, {"==", 6}, {"!=", 6}, {"<", 7},  {">", 7},
        {"<=", 7}, {">=", 7}, {"<<", 8}, {">>", 8}, {"+", 9}, {"-", 9},  {"*", 10}, {"/", 10}, {"%", 10}};
    const auto* found = std::ranges::find(table, symbol, &std::pair<std::string_view, int>::first);
    return found == std::end(table) ? 0 : found->second;
}

/// `int` or `float`, if the tokens name an arithmetic type.
std::string_view conversion_to(Tokens type) {
    std::string_view conversion;
    for (const Token& word : type) {
        if (word.is_any({"float", "double"})) {
            conversion = "float";
        } else if (word.is_any(
                       {"int", "unsigned", "long", "short", "size_t", "uint", "uint32_t", "int32_t", "uint64_t"})) {
            conversion = "int";
        } else if (!word.is_any({"const", "std", "::"})) {
            return {};
        }
    }
    return conversion;
}

/// The one name of a maths function that has several, such as `fminf`.
std::string_view library_function(std::string_view name, std::size_t arguments) {
    constexpr std::string_view unary[] = {"ceil", "floor", "round", "sqrt", "abs", "sin", "cos", "tan", "exp", "log"};
    constexpr std::string_view binary[] = {"min", "max", "pow"};
    if (arguments != 1 && arguments != 2) return {};
    for (const std::string_view known : arguments == 1 ? std::span<const std::string_view>(unary) : binary) {
        for (const char* form : {"{}", "{}f", "f{}", "f{}f"}) {
            if (lowercase(name) == fmt::format(fmt::runtime(form), known)) return known;
        }
    }
    return {};
}

class ExpressionParser {
  public:
    ExpressionParser(Tokens tokens, const Names& names) : tokens_(tokens), names_(names) {}

    Expression whole() {
        Expression result = conditional();
        return at_ == tokens_.size() ? result : Expression{};
    }

  private:
    bool take(std::string_view symbol) {
        if (tokens_[at_] != symbol) return false;
        ++at_;
        return true;
    }

    Tokens take_group() {
        const Tokens group = tokens_.inside(at_);
        at_ = tokens_.after(at_);
        return group;
    }

    /// `name`, `*name` or `name[0]`.
    Tokens take_operand() {
        const std::size_t start = at_;
        at_ += tokens_[at_] == "*" ? 2 : 1;
        if (tokens_[at_] == "[") take_group();
        return tokens_.slice(start, at_);
    }

    std::vector<Expression> take_list() {
        std::vector<Expression> parts;
        for (const Tokens part : take_group().list()) parts.push_back(parse_expression(part, names_));
        return parts;
    }

    Expression conditional() {
        Expression condition = binary(1);
        if (!take("?")) return condition;
        Expression yes = conditional();
        if (!take(":")) return {};
        Expression no = conditional();
        // `argc > 1 ? atoi(argv[1]) : 512` is 512, though one side is unknown.
        if ((!yes.known() || !no.known()) && !condition.has_variables()) {
            if (const auto choice = evaluate(condition)) return *choice != 0 ? yes : no;
        }
        return Expression::operation("?", {std::move(condition), std::move(yes), std::move(no)});
    }

    Expression binary(int lowest) {
        Expression left = unary();
        while (precedence(tokens_[at_].text) >= lowest) {
            const std::string_view symbol = tokens_[at_++].text;
            Expression right = binary(precedence(symbol) + 1);
            left = Expression::operation(symbol, {std::move(left), std::move(right)});
        }
        return left;
    }

    Expression unary() {
        if (take("+")) return unary();
        if (take("!")) return Expression::operation("==", {unary(), Expression::number(0)});
        if (take("-")) return Expression::operation("negate", {unary()});
        if (tokens_[at_] == "(") {
            const Tokens group = take_group();
            if (const auto cast = conversion_to(group); !cast.empty()) return Expression::operation(cast, {unary()});
            Expression inner = parse_expression(group, names_);
            if (inner.label.empty()) inner.label = tokens_[at_ - 1].macro;
            return inner;
        }
        if (tokens_[at_] == "{") return Expression::list(take_list());
        if (tokens_[at_].is_name() || tokens_[at_] == "::") return named();
        const Token& token = tokens_[at_++];
        Expression literal = token.kind == Token::Kind::number || token.text.starts_with('\'')
                                 ? parse_literal(token.text)
                                 : Expression{};
        literal.label = token.macro;
        return literal;
    }

    Expression named() {
        take("::");
        while (tokens_[at_ + 1] == "::") at_ += 2;
        const std::size_t start = at_;
        const Token& name = tokens_[at_++];
        if (name.is_any({"true", "false"})) return Expression::number(name == "true" ? 1 : 0);
        if (name == "M_PI") return Expression::number(std::numbers::pi, false);
        if (name == "sizeof" && names_.size_of) {
            Expression bytes = names_.size_of(tokens_[at_] == "(" ? take_group() : take_operand());
            bytes.label = "sizeof";
            return bytes;
        }
        Tokens type = tokens_.slice(start, at_);
        if (name == "static_cast") {
            const std::size_t end = std::max(tokens_.after_angles(at_), at_ + 1);
            type = tokens_.slice(at_ + 1, end - 1);
            at_ = end;
        }
        if (tokens_[at_].is_any({"(", "{"})) {
            std::vector<Expression> arguments = take_list();
            if (const auto cast = conversion_to(type); !cast.empty() && arguments.size() == 1) {
                return Expression::operation(cast, std::move(arguments));
            }
            return call(name.text, std::move(arguments));
        }
        std::string path(name.text);
        while (take(".") || take("->")) path.append(".").append(tokens_[at_++].text);
        if (tokens_[at_].reach == 0) return names_.value ? names_.value(path) : Expression{};
        if (tokens_[at_] == "(" && tokens_[at_].reach == 1 && tokens_[at_ + 2].reach == 0)
            return call(path, take_list());
        while (tokens_[at_].reach != 0) take_group();
        return {};
    }

    Expression call(std::string_view name, std::vector<Expression> arguments) const {
        if (name == "dim3" || name.starts_with("make_")) return Expression::list(std::move(arguments));
        if (const auto function = library_function(name, arguments.size()); !function.empty()) {
            return Expression::operation(function, std::move(arguments));
        }
        return names_.call ? names_.call(name, arguments) : Expression{};
    }

    Tokens tokens_;
    const Names& names_;
    std::size_t at_ = 0;
};

bool gives_integer(std::string_view name, const std::vector<Expression>& operands) {
    const Token symbol{.text = name};
    if (symbol == "?") return operands[1].integer && operands[2].integer;
    if (symbol.is_any({"+", "-", "*", "/", "negate", "abs", "min", "max"})) {
        return std::ranges::all_of(operands, &Expression::integer);
    }
    return symbol == "int" || precedence(name) != 0;
}

double apply_unary(std::string_view name, double a) {
    if (name == "negate") return -a;
    if (name == "int") return std::trunc(a);
    if (name == "ceil") return std::ceil(a);
    if (name == "floor") return std::floor(a);
    if (name == "round") return std::round(a);
    if (name == "sqrt") return std::sqrt(a);
    if (name == "abs") return std::abs(a);
    if (name == "sin") return std::sin(a);
    if (name == "cos") return std::cos(a);
    if (name == "tan") return std::tan(a);
    if (name == "exp") return std::exp(a);
    return name == "log" ? std::log(a) : a;
}

double apply_binary(std::string_view name, double a, double b) {
    const auto bits = [](double value) { return static_cast<std::int64_t>(std::clamp(value, -9e18, 9e18)); };
    if (name == "+") return a + b;
    if (name == "-") return a - b;
    if (name == "*") return a * b;
    if (name == "/") return a / b;
    if (name == "%") return std::fmod(a, b);
    if (name == "<<") return a * std::exp2(b);
    if (name == ">>") return std::floor(a / std::exp2(b));
    if (name == "&") return static_cast<double>(bits(a) & bits(b));
    if (name == "|") return static_cast<double>(bits(a) | bits(b));
    if (name == "^") return static_cast<double>(bits(a) ^ bits(b));
    if (name == "min") return std::min(a, b);
    if (name == "max") return std::max(a, b);
    if (name == "pow") return std::pow(a, b);
    if (name == "&&") return a != 0 && b != 0;
    if (name == "||") return a != 0 || b != 0;
    if (name == "==") return a == b;
    if (name == "!=") return a != b;
    if (name == "<") return a < b;
    if (name == ">") return a > b;
    return name == "<=" ? a <= b : a >= b;
}

std::optional<double> variable_value(std::string_view name, const Variables& variables) {
    if (variables.numbers != nullptr) {
        if (const auto found = variables.numbers->find(name); found != variables.numbers->end()) return found->second;
    }
    if (name == "width") return variables.size.width;
    if (name == "height") return variables.size.height;
    if (name == "block.x") return variables.block.x;
    if (name == "block.y") return variables.block.y;
    if (name == "block.z") return variables.block.z;
    return std::nullopt;
}

std::string spell_expression(const Expression& expression, int context) {
    const auto& operands = expression.operands;
    if (expression.kind == Expression::Kind::number) {
        return fmt::format(fmt::runtime(expression.integer ? "{:.0f}" : "{:#}"), expression.value);
    }
    if (operands.empty()) return expression.text;
    if (expression.is("negate")) return fmt::format("(-{})", spell_expression(operands[0], tightest));
    if (expression.is("?")) {
        return fmt::format("({} ? {} : {})", to_string(operands[0]), to_string(operands[1]), to_string(operands[2]));
    }
    if (const int own = precedence(expression.text)) {
        return fmt::format(fmt::runtime(own < context ? "({} {} {})" : "{} {} {}"), spell_expression(operands[0], own),
                           expression.text, spell_expression(operands[1], own + 1));
    }
    std::vector<std::string> parts;
    parts.reserve(operands.size());
    for (const Expression& operand : operands) parts.push_back(to_string(operand));
    return fmt::format("{}({})", expression.text, fmt::join(parts, ", "));
}

}  // namespace

Expression Expression::number(double value, bool integer) {
    return {.kind = Kind::number, .value = value, .integer = integer};
}

Expression Expression::variable(std::string_view name) { return {.kind = Kind::variable, .text = std::string(name)}; }

Expression Expression::list(std::vector<Expression> operands) {
    std::size_t weight = 1;
    for (const Expression& operand : operands) weight += operand.weight;
    if (weight > max_expression_weight) return {};
    return {.kind = Kind::list, .operands = std::move(operands), .weight = weight};
}

Expression Expression::operation(std::string_view name, std::vector<Expression> operands) {
    if (!std::ranges::all_of(operands, &Expression::known)) return {};
    Expression result = list(std::move(operands));
    if (!result.known()) return {};
    result.kind = Kind::operation;
    result.text = name;
    result.integer = gives_integer(name, result.operands);
    return result;
}

bool Expression::has_variables() const {
    return kind == Kind::variable || std::ranges::any_of(operands, &Expression::has_variables);
}

Expression parse_literal(std::string_view text) {
    if (text.starts_with('\'')) return text.size() == 3 && text[1] > 0 ? Expression::number(text[1]) : Expression{};
    std::string digits = lowercase(text);
    std::erase(digits, '\'');
    const bool hexadecimal = digits.starts_with("0x");
    if (!hexadecimal && digits.find_first_of(".e") != std::string::npos) {
        const auto real = to_number<double>(digits.substr(0, digits.find_last_not_of("fl") + 1));
        return real ? Expression::number(*real, false) : Expression{};
    }
    digits.erase(digits.find_last_not_of("ul") + 1);
    const bool binary = digits.starts_with("0b");
    const int base = hexadecimal ? 16 : binary ? 2 : digits.starts_with('0') ? 8 : 10;
    std::uint64_t whole = 0;
    const char* const end = digits.data() + digits.size();
    const auto read = std::from_chars(digits.data() + (hexadecimal || binary ? 2 : 0), end, whole, base);
    return read.ec == std::errc{} && read.ptr == end ? Expression::number(static_cast<double>(whole)) : Expression{};
}

Expression parse_expression(Tokens tokens, const Names& names) {
    if (tokens.empty() || tokens.size() > max_expression_tokens) return {};
    return ExpressionParser(tokens, names).whole();
}

Expression parse_expression(std::string_view text) {
    const bool is_name = trim(text).find_first_of("xX") == 0;
    if (text.find_first_not_of("0123456789xX× ") == std::string_view::npos && !is_name && !to_number<double>(text)) {
        try {
            const Dim3 shape = parse_dim3(text);
            return Expression::list(
                {Expression::number(shape.x), Expression::number(shape.y), Expression::number(shape.z)});
        } catch (const Error&) {
            return {};
        }
    }
    std::vector<Token> tokens = tokenize(text);
    if (match_brackets(tokens).token != nullptr) return {};
    const Names names{.value = [](const std::string& path) { return Expression::variable(path); }};
    Tokens all(tokens);
    if (all[0] == "(" && all.after(0) == all.size()) all = all.inside(0);
    std::vector<Expression> parts;
    for (const Tokens part : all.list()) parts.push_back(parse_expression(part, names));
    return parts.size() == 1 ? parts[0] : Expression::list(std::move(parts));
}

std::set<std::string> variables_in(const Expression& expression) {
    if (expression.kind == Expression::Kind::variable) return {expression.text};
    std::set<std::string> names;
    for (const Expression& operand : expression.operands) names.merge(variables_in(operand));
    return names;
}

std::string to_string(const Expression& expression) { return spell_expression(expression, 0); }

std::optional<double> evaluate(const Expression& expression, const Variables& variables) {
    if (expression.kind == Expression::Kind::number) return expression.value;
    if (expression.kind == Expression::Kind::variable) return variable_value(expression.text, variables);
    if (expression.kind != Expression::Kind::operation) return std::nullopt;
    const auto first = evaluate(expression.operands[0], variables);
    if (!first) return std::nullopt;
    if (expression.is("?")) return evaluate(expression.operands[*first != 0 ? 1 : 2], variables);
    double result = 0;
    if (expression.operands.size() == 1) {
        result = apply_unary(expression.text, *first);
    } else if (const auto second = evaluate(expression.operands[1], variables)) {
        result = apply_binary(expression.text, *first, *second);
    } else {
        return std::nullopt;
    }
    if (!std::isfinite(result)) return std::nullopt;
    return expression.integer ? std::trunc(result) : result;
}

std::vector<std::optional<double>> evaluate_all(const Expression& expression, const Variables& variables) {
    if (expression.kind != Expression::Kind::list) return {evaluate(expression, variables)};
    std::vector<std::optional<double>> values;
    for (const Expression& operand : expression.operands) {
        const auto inner = evaluate_all(operand, variables);
        values.insert(values.end(), inner.begin(), inner.end());
    }
    return values;
}

}  // namespace wf::scene
