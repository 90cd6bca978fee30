#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <initializer_list>
#include <utility>

#include "core/error.hpp"
#include "core/text.hpp"
#include "lexer/formula_tokens.hpp"
#include "reader/formula/formula.hpp"
#include "reader/formula/vocabulary.hpp"

namespace wf::reader {
namespace {

[[noreturn]] void refuse_formula(int column, std::string message, std::string fix = {}) {
    throw SceneError(
        SceneError::Kind::compile,
        {{.file = "formula", .line = 1, .column = column, .message = std::move(message), .fix = std::move(fix)}});
}

std::vector<FormulaToken> checked_formula_tokens(std::string_view text) {
    std::vector<FormulaToken> tokens = formula_tokens(text);
    const auto stray = std::ranges::find(tokens, FormulaToken::Kind::stray, &FormulaToken::kind);
    if (stray == tokens.end()) return tokens;
    refuse_formula(stray->column, fmt::format("A formula cannot contain {:?}.", stray->text),
                   stray->text == "&" ? "Write && for \"and\"." : "");
}

/// A translated part of the formula.
struct FormulaTerm {
    /// How tightly the code's outermost C++ operator binds, so that brackets are written only where needed.
    enum class Binding { choice, either, both, comparison, sum, product, sign, atom };
    enum class Type { number, truth, colour };

    std::string code;
    int column = 0;
    Binding binding = Binding::atom;
    Type type = Type::number;
};

/// Recursive descent, one function for each level of precedence, loosest first.
class FormulaParser {
    using Term = FormulaTerm;
    using Binding = FormulaTerm::Binding;
    using Type = FormulaTerm::Type;
    using Kind = FormulaToken::Kind;

  public:
    explicit FormulaParser(std::string_view text) : tokens_(checked_formula_tokens(text)) {}

    Formula parse() {
        skip_left_side();
        if (peek().kind == Kind::end) refuse_formula(peek().column, "The formula is empty.", "Try sin(20*r - 4*t).");
        Term term = choice();
        accept({";"});
        if (peek().kind != Kind::end) unexpected();
        result_.colour = term.type == Type::colour;
        result_.expression = result_.colour ? std::move(term.code) : number(std::move(term), Binding::choice);
        return std::move(result_);
    }

  private:
    const FormulaToken& peek(std::size_t ahead = 0) const { return tokens_[std::min(at_ + ahead, tokens_.size() - 1)]; }
    bool sees(std::initializer_list<std::string_view> symbols) const {
        return peek().kind == Kind::symbol && std::ranges::count(symbols, peek().text) > 0;
    }
    const FormulaToken* accept(std::initializer_list<std::string_view> symbols) {
        return sees(symbols) ? &tokens_[at_++] : nullptr;
    }
    /// Two bars mean "or" only after a value and outside other bars: not in `||x| - 1|` or `|x||y|`.
    bool sees_or() const { return !inside_bars_ && sees({"|"}) && peek(1).text == "|" && !peek(1).spaced; }
    static bool is_variable(std::string_view name) {
        return std::ranges::count(formula_variables(), name, &FormulaVariable::name) > 0;
    }
    template <typename Item>
    static void add_once(std::vector<Item>& items, Item item) {
        if (std::ranges::count(items, item) == 0) items.push_back(std::move(item));
    }

    void refuse_decimal_comma(std::size_t comma) const {
        if (comma == 0 || tokens_[comma].text != ",") return;
        const FormulaToken& before = tokens_[comma - 1];
        const FormulaToken& after = tokens_[comma + 1];
        if (before.kind != Kind::number || after.kind != Kind::number || after.spaced) return;
        refuse_formula(
            tokens_[comma].column,
            fmt::format("{},{} is ambiguous: it looks like a decimal comma, but a comma separates arguments.",
                        before.text, after.text),
            fmt::format("Write {}.{}.", before.text, after.text));
    }

    [[noreturn]] void unexpected() const {
        refuse_decimal_comma(at_);
        const FormulaToken& token = peek();
        if (token.kind == Kind::end) refuse_formula(token.column, "The formula ends where a value should follow.");
        if (token.text == "=")
            refuse_formula(token.column, "A formula is one value, not an equation.", "To compare, write ==.");
        if (token.kind == Kind::number)
            refuse_formula(token.column, fmt::format("An operator is missing before {}.", token.text));
        refuse_formula(token.column, fmt::format("'{}' is out of place here.", token.text));
    }

    void close(const FormulaToken& opening, std::string_view closing) {
        if (accept({closing}) != nullptr) return;
        if (peek().kind != Kind::end) unexpected();
        refuse_formula(opening.column, fmt::format("This '{}' has no matching '{}'.", opening.text, closing));
    }

    /// `z =` and `f(x, y) =` only name the result.
    void skip_left_side() {
        if (peek().kind != Kind::name) return;
        std::size_t length = 1;
        if (peek(1).text == "(" && find_formula_function(lowercase(peek().text)) == nullptr) {
            while (peek(length + 1).kind == Kind::name || peek(length + 1).text == ",") ++length;
            if (peek(length + 1).text != ")") return;
            length += 2;
        }
        if (peek(length).text != "=") return;
        const std::string name = lowercase(peek().text);
        if (is_variable(name) && name != "height") {
            refuse_formula(
                peek().column,
                fmt::format("'{} =' is ambiguous: {} is an input, and a formula gives the height over each point.",
                            name, name),
                fmt::format("Write z = ... for a surface, or {} < ... to fill one side of the curve.", name));
        }
        at_ = length + 1;
    }

    static std::string bracketed(Term term, Binding at_least) {
        return term.binding < at_least ? "(" + term.code + ")" : std::move(term.code);
    }
    static std::string number(Term term, Binding at_least) {
        if (term.type == Type::colour)
            refuse_formula(term.column, "rgb() is the whole result: it cannot be part of a calculation.",
                           "Calculate inside its brackets.");
        return term.type == Type::truth ? "float(" + term.code + ")" : bracketed(std::move(term), at_least);
    }
    static std::string truth(Term term, Binding at_least) {
        if (term.type == Type::truth) return bracketed(std::move(term), at_least);
        return bracketed({number(std::move(term), Binding::sum) + " != 0.0f", 0, Binding::comparison}, at_least);
    }
    /// The right side is bracketed even at equal precedence, because float arithmetic is not associative.
    static Term binary(Term left, std::string_view symbol, Term right, Binding binding) {
        const auto operand = binding <= Binding::both ? truth : number;
        const int column = left.column;
        std::string code = operand(std::move(left), binding);
        code += fmt::format(" {} {}", symbol,
                            operand(std::move(right), static_cast<Binding>(static_cast<int>(binding) + 1)));
        return {std::move(code), column, binding, binding <= Binding::comparison ? Type::truth : Type::number};
    }

    Term call(const FormulaFunction& function, std::vector<Term> arguments, int column) {
        if (!function.helper.empty()) add_once(result_.helpers, function.helper);
        std::vector<std::string> codes;
        codes.reserve(arguments.size());
        for (Term& argument : arguments) codes.push_back(number(std::move(argument), Binding::choice));
        return {fmt::format("{}({})", function.cuda, fmt::join(codes, ", ")), column, Binding::atom,
                function.colour ? Type::colour : Type::number};
    }
    Term call(std::string_view name, std::vector<Term> arguments) {
        const int column = arguments.front().column;
        return call(*find_formula_function(name), std::move(arguments), column);
    }

    void deepen() {
        if (++depth_ > max_formula_nesting) {
            refuse_formula(peek().column, fmt::format("The formula is nested more than {} deep.", max_formula_nesting));
        }
    }
    /// Every cycle of the grammar passes through here, which bounds our stack and the compiler's.
    Term nested(Term (FormulaParser::*rule)()) {
        deepen();
        Term term = (this->*rule)();
        --depth_;
        return term;
    }

    Term choice() {
        Term condition = either();
        const FormulaToken* question = accept({"?"});
        if (question == nullptr) return condition;
        Term yes = nested(&FormulaParser::choice);
        close(*question, ":");
        Term no = nested(&FormulaParser::choice);
        const bool colour = yes.type == Type::colour && no.type == Type::colour;
        const auto branch = colour ? bracketed : number;
        const int column = condition.column;
        return {fmt::format("{} ? {} : {}", truth(std::move(condition), Binding::either),
                            branch(std::move(yes), Binding::either), branch(std::move(no), Binding::choice)),
                column, Binding::choice, colour ? Type::colour : Type::number};
    }

    Term either() {
        Term term = both();
        while (sees_or()) {
            at_ += 2;
            term = binary(std::move(term), "||", both(), Binding::either);
        }
        return term;
    }

    Term both() {
        Term term = comparison();
        while (accept({"&&"}) != nullptr) term = binary(std::move(term), "&&", comparison(), Binding::both);
        return term;
    }

    Term comparison() {
        const std::initializer_list<std::string_view> symbols{"<", "<=", ">", ">=", "==", "!="};
        Term term = sum();
        if (const FormulaToken* symbol = accept(symbols))
            term = binary(std::move(term), symbol->text, sum(), Binding::comparison);
        if (sees(symbols)) {
            refuse_formula(peek().column, "A chain of comparisons is ambiguous: mathematics and C read it differently.",
                           "Write a < x && x < b.");
        }
        return term;
    }

    Term sum() {
        Term term = product();
        while (const FormulaToken* symbol = accept({"+", "-"}))
            term = binary(std::move(term), symbol->text, product(), Binding::sum);
        return term;
    }

    Term product() {
        const int outer_depth = depth_;
        Term term = sign();
        for (std::string_view previous;;) {
            const FormulaToken* symbol = accept({"*", "/", "%"});
            if (symbol == nullptr && peek().kind != Kind::name && !sees({"(", "√"}) &&
                (inside_bars_ || !sees({"|"}) || sees_or()))
                break;
            if (symbol == nullptr && (previous == "/" || previous == "%")) {
                refuse_formula(peek().column,
                               fmt::format("a{0}b c is ambiguous: it may mean (a{0}b)*c or a{0}(b*c).", previous),
                               "Add the brackets that you mean.");
            }
            previous = symbol != nullptr ? std::string_view(symbol->text) : "*";
            if (previous == "%") deepen();
            term = previous == "%" ? call("mod", {std::move(term), sign()})
                                   : binary(std::move(term), previous, sign(), Binding::product);
        }
        depth_ = outer_depth;
        return term;
    }

    Term sign() {
        const FormulaToken* symbol = accept({"-", "+", "!", "√"});
        if (symbol == nullptr) return power();
        Term operand = nested(&FormulaParser::sign);
        if (symbol->text == "+") return operand;
        if (symbol->text == "√") return call("sqrt", {std::move(operand)});
        if (symbol->text == "!")
            return {"!" + truth(std::move(operand), Binding::sign), symbol->column, Binding::sign, Type::truth};
        return {"-" + number(std::move(operand), Binding::atom), symbol->column, Binding::sign};
    }

    Term power() {
        Term base = atom();
        if (const FormulaToken* raised = accept({"²", "³"}))
            base = call(raised->text == "²" ? "square" : "cube", {std::move(base)});
        if (accept({"^"}) == nullptr) return base;
        Term exponent = nested(&FormulaParser::sign);
        if (base.code == "e") return call("exp", {std::move(exponent)});
        if (exponent.code == "2.0f") return call("square", {std::move(base)});
        if (exponent.code == "3.0f") return call("cube", {std::move(base)});
        return call("pow", {std::move(base), std::move(exponent)});
    }

    Term enclosed(bool bars) {
        const bool outer = std::exchange(inside_bars_, bars);
        Term term = nested(&FormulaParser::choice);
        inside_bars_ = outer;
        return term;
    }

    Term atom() {
        if (peek().kind == Kind::number) return literal(tokens_[at_++]);
        if (peek().kind == Kind::name) return named(tokens_[at_++]);
        const FormulaToken* opening = accept({"(", "|"});
        if (opening == nullptr) unexpected();
        const bool bars = opening->text == "|";
        Term term = enclosed(bars);
        close(*opening, bars ? "|" : ")");
        return bars ? call("abs", {std::move(term)}) : term;
    }

    static Term literal(const FormulaToken& token) {
        const auto value = to_number<float>(token.text);
        if (!value) refuse_formula(token.column, fmt::format("{} is not a number that a float can hold.", token.text));
        const std::string digits = fmt::to_string(*value);
        return {digits + (digits.find_first_of(".e") == std::string::npos ? ".0f" : "f"), token.column};
    }

    Term named(const FormulaToken& token) {
        const std::string name = token.text == "M_PI" ? "pi" : lowercase(token.text);
        if (is_variable(name)) {
            // `e^x` becomes expf(x), which needs no e.
            if (name != "e" || !sees({"^"})) add_once(result_.variables, name);
            return {name, token.column};
        }
        if (const FormulaFunction* function = find_formula_function(name)) {
            if (sees({"("})) return applied(*function, token);
            // `step` and `mix` are natural names for sliders, but `sin x` is a call that lacks its brackets.
            if (function->helper.empty() || peek().kind == Kind::name || peek().kind == Kind::number) {
                refuse_formula(
                    token.column, fmt::format("{} is a function, and is ambiguous without brackets.", token.text),
                    fmt::format("Write {}({}){}.", function->name, function->parameters, sees({"^", "²"}) ? "^2" : ""));
            }
        }
        if (sees({"("}) && !peek().spaced && peek().column - token.column > 1) {
            refuse_formula(token.column, fmt::format("There is no function '{}'.", token.text),
                           fmt::format("If it is a slider, write {} * (...).", token.text));
        }
        return slider(token, name);
    }

    Term slider(const FormulaToken& token, std::string_view name) {
        if (token.text.starts_with('_')) refuse_formula(token.column, "A slider's name must start with a letter.");
        const std::string code = token.text + (is_taken_name(token.text) ? "_" : "");
        if (inside_wave_) add_once(result_.frequencies, code);
        if (std::ranges::count(result_.sliders, code) > 0) return {code, token.column};
        result_.sliders.push_back(code);
        const std::string_view head = name.substr(0, name.size() - 1);
        const std::string_view last = name.substr(head.size());
        const bool product = head.size() == 1 && std::string_view("xytrk").find(head) != std::string_view::npos;
        if (std::string_view("xytr").find(last) != std::string_view::npos &&
            (product || head == "pi" || find_formula_function(head) != nullptr)) {
            const std::string meant =
                fmt::format(fmt::runtime(product || head == "pi" ? "{}*{}" : "{}({})"), head, last);
            result_.notes.push_back({Severity::note, "formula", 1, token.column,
                                     fmt::format("'{}' is one name, so it became a slider.", token.text),
                                     fmt::format("You may have meant {}.", meant)});
        }
        return {code, token.column};
    }

    Term applied(const FormulaFunction& function, const FormulaToken& token) {
        const FormulaToken& opening = tokens_[at_++];
        const bool periodic = function.name == "sin" || function.name == "cos" || function.name == "tan" ||
                              function.name == "sinc" || function.name == "fract";
        const bool outer = std::exchange(inside_wave_, inside_wave_ || periodic);
        std::vector<Term> arguments{enclosed(false)};
        inside_wave_ = outer;
        std::vector<std::size_t> commas;
        while (sees({","})) {
            commas.push_back(at_++);
            arguments.push_back(enclosed(false));
        }
        close(opening, ")");
        if (std::cmp_equal(arguments.size(), function.arity()))
            return call(function, std::move(arguments), token.column);
        if (std::cmp_greater(arguments.size(), function.arity())) {
            for (const std::size_t comma : commas) refuse_decimal_comma(comma);
        }
        refuse_formula(token.column,
                       fmt::format("{} takes {} argument{}, not {}.", function.name, function.arity(),
                                   function.arity() == 1 ? "" : "s", arguments.size()),
                       fmt::format("Write {}({}).", function.name, function.parameters));
    }

    std::vector<FormulaToken> tokens_;
    std::size_t at_ = 0;
    int depth_ = 0;
    bool inside_bars_ = false;  ///< There a `|` closes, rather than opening another factor.
    bool inside_wave_ = false;
    Formula result_;
};

}  // namespace

Formula translate_formula(std::string_view text) {
    if (text.size() > max_formula_bytes) {
        refuse_formula(0, fmt::format("The formula is longer than the limit of {} bytes.", max_formula_bytes),
                       "Write it as a field file.");
    }
    return FormulaParser(text).parse();
}

}  // namespace wf::reader
