#include "reader/formula/formula_parser.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <initializer_list>
#include <utility>

#include "core/text.hpp"
#include "reader/formula/helpers.hpp"

namespace wf::reader {
namespace {

/// Recursive descent, one function for each level of precedence, loosest first.
class FormulaParser {
    using Node = FormulaNode;
    using Kind = FormulaToken::Kind;
    using Form = FormulaFunction::Form;
    using Symbols = std::initializer_list<std::string_view>;

  public:
    FormulaParser(std::span<const FormulaToken> tokens, std::vector<std::string> locals, Sheet& sheet)
        : tokens_(tokens), locals_(std::move(locals)), sheet_(sheet) {}

    ParsedValue parse() {
        if (const auto stray = std::ranges::find(tokens_, Kind::stray, &FormulaToken::kind); stray != tokens_.end()) {
            refuse_formula(*stray, fmt::format("A formula cannot contain {:?}.", stray->text),
                           stray->text == "&" ? "Write && for \"and\"." : "");
        }
        Node node = choice();
        if (peek().kind != Kind::end) unexpected();
        return {std::move(node), deepest_};
    }

  private:
    const FormulaToken& peek(std::size_t ahead = 0) const { return tokens_[std::min(at_ + ahead, tokens_.size() - 1)]; }
    bool sees(Symbols symbols) const {
        return peek().kind == Kind::symbol && std::ranges::count(symbols, peek().text) > 0;
    }
    const FormulaToken* accept(Symbols symbols) { return sees(symbols) ? &tokens_[at_++] : nullptr; }
    /// Two bars mean "or" only after a value and outside other bars: not in `||x| - 1|` or `|x||y|`.
    bool sees_or() const { return !inside_bars_ && sees({"|"}) && peek(1).text == "|" && !peek(1).spaced; }

    void refuse_decimal_comma(std::size_t comma) const {
        if (comma == 0 || tokens_[comma].text != ",") return;
        const FormulaToken& before = tokens_[comma - 1];
        const FormulaToken& after = tokens_[comma + 1];
        if (before.kind != Kind::number || after.kind != Kind::number || after.spaced) return;
        refuse_formula(
            tokens_[comma],
            fmt::format("{},{} is ambiguous: it looks like a decimal comma, but a comma separates arguments.",
                        before.text, after.text),
            fmt::format("Write {}.{}.", before.text, after.text));
    }

    [[noreturn]] void unexpected() const {
        refuse_decimal_comma(at_);
        const FormulaToken& token = peek();
        if (token.kind == Kind::end) refuse_formula(token, "The line ends where a value should follow.");
        if (token.text == "=") {
            refuse_formula(token, "A formula is one value, not an equation.",
                           "To compare, write ==. To define a name, start a new line.");
        }
        if (token.text == "..")
            refuse_formula(token, "Only a slider has a range, at the end of its line.", "Write k = 20 [0..40].");
        if (token.kind == Kind::number)
            refuse_formula(token, fmt::format("An operator is missing before {}.", token.text));
        refuse_formula(token, fmt::format("'{}' is out of place here.", token.text));
    }

    void close(const FormulaToken& opening, std::string_view closing) {
        if (accept({closing}) != nullptr) return;
        if (peek().kind != Kind::end) unexpected();
        refuse_formula(opening, fmt::format("This '{}' has no matching '{}'.", opening.text, closing));
    }

    template <typename... Operands>
    static Node node_of(Node::Kind kind, FormulaToken at, std::string name = {}, Operands... operands) {
        Node node{kind, std::move(at), std::move(name)};
        (node.operands.push_back(std::move(operands)), ...);
        return node;
    }
    template <typename... Others>
    static Node call(std::string_view name, Node first, Others... others) {
        const FormulaToken at = first.at;
        Node node = node_of(Node::Kind::call, at, {}, std::move(first), std::move(others)...);
        node.function = find_formula_function(name);
        return node;
    }
    /// `started` is whether `chain` is already the chain that the caller is reading.
    static void extend(Node& chain, bool& started, std::string_view symbol, Node operand) {
        if (!std::exchange(started, true)) {
            const FormulaToken at = chain.at;
            chain = node_of(Node::Kind::chain, at, {}, std::move(chain));
        }
        chain.operators.emplace_back(symbol);
        chain.operands.push_back(std::move(operand));
    }

    void deepen() {
        deepest_ = std::max(deepest_, ++depth_);
        if (depth_ > max_formula_nesting)
            refuse_formula(peek(), fmt::format("The formula is nested more than {} deep.", max_formula_nesting));
    }
    /// Every cycle of the grammar passes through here, which bounds our stack and the compiler's.
    Node nested(Node (FormulaParser::*rule)()) {
        deepen();
        Node node = (this->*rule)();
        --depth_;
        return node;
    }

    Node choice() {
        const FormulaToken& first = peek();
        Node condition = either();
        const FormulaToken* question = accept({"?"});
        if (question == nullptr) return condition;
        Node yes = nested(&FormulaParser::choice);
        close(*question, ":");
        return node_of(Node::Kind::choice, first, {}, std::move(condition), std::move(yes),
                       nested(&FormulaParser::choice));
    }

    Node chain_of(Symbols symbols, Node (FormulaParser::*rule)()) {
        Node node = (this->*rule)();
        bool started = false;
        while (const FormulaToken* symbol = accept(symbols)) extend(node, started, symbol->text, (this->*rule)());
        return node;
    }

    Node either() {
        Node node = both();
        for (bool started = false; sees_or();) {
            at_ += 2;
            extend(node, started, "||", both());
        }
        return node;
    }

    Node both() { return chain_of({"&&"}, &FormulaParser::comparison); }

    Node comparison() {
        const Symbols symbols{"<", "<=", ">", ">=", "==", "!="};
        Node node = terms();
        bool started = false;
        if (const FormulaToken* symbol = accept(symbols)) extend(node, started, symbol->text, terms());
        if (sees(symbols)) {
            refuse_formula(peek(), "A chain of comparisons is ambiguous: mathematics and C read it differently.",
                           "Write a < x && x < b.");
        }
        return node;
    }

    Node terms() { return chain_of({"+", "-"}, &FormulaParser::product); }

    Node product() {
        const int outer_depth = depth_;
        Node node = sign();
        bool started = false;
        for (std::string_view previous;;) {
            const FormulaToken* symbol = accept({"*", "/", "%"});
            if (symbol == nullptr && peek().kind != Kind::name && !sees({"(", "√"}) &&
                (inside_bars_ || !sees({"|"}) || sees_or()))
                break;
            if (symbol == nullptr && (previous == "/" || previous == "%")) {
                refuse_formula(peek(),
                               fmt::format("a{0}b c is ambiguous: it may mean (a{0}b)*c or a{0}(b*c).", previous),
                               "Add the brackets that you mean.");
            }
            previous = symbol != nullptr ? std::string_view(symbol->text) : "*";
            if (previous == "%") {
                deepen();
                node = call("mod", std::move(node), sign());
                started = false;
            } else {
                extend(node, started, previous, sign());
            }
        }
        depth_ = outer_depth;
        return node;
    }

    Node sign() {
        const FormulaToken* symbol = accept({"-", "+", "!", "√"});
        if (symbol == nullptr) return power();
        Node operand = nested(&FormulaParser::sign);
        if (symbol->text == "+") return operand;
        if (symbol->text == "√") return call("sqrt", std::move(operand));
        return node_of(Node::Kind::prefix, *symbol, symbol->text, std::move(operand));
    }

    Node power() {
        const FormulaToken& first = peek();
        Node base = atom();
        if (const FormulaToken* dot = accept({"."})) {
            if (peek().text != "x" && peek().text != "y")
                refuse_formula(*dot, "A dot takes a coordinate from a point.", "Write p.x or p.y.");
            base = node_of(Node::Kind::component, first, tokens_[at_++].text, std::move(base));
        }
        if (const FormulaToken* raised = accept({"²", "³"}))
            base = call(raised->text == "²" ? "square" : "cube", std::move(base));
        if (accept({"^"}) == nullptr) return base;
        return node_of(Node::Kind::power, first, {}, std::move(base), nested(&FormulaParser::sign));
    }

    Node enclosed(bool bars) {
        const bool outer = std::exchange(inside_bars_, bars);
        Node node = nested(&FormulaParser::choice);
        inside_bars_ = outer;
        return node;
    }

    Node atom() {
        if (peek().kind == Kind::number) return literal(tokens_[at_++]);
        if (peek().kind == Kind::name) return named(tokens_[at_++]);
        const FormulaToken* opening = accept({"(", "|"});
        if (opening == nullptr) unexpected();
        const bool bars = opening->text == "|";
        Node node = enclosed(bars);
        if (!bars && sees({","})) {
            ++at_;
            node = node_of(Node::Kind::pair, *opening, {}, std::move(node), enclosed(false));
            if (sees({","})) refuse_formula(peek(), "A point has two coordinates.", "For a colour, write rgb(...).");
        }
        close(*opening, bars ? "|" : ")");
        return bars ? call("abs", std::move(node)) : node;
    }

    static Node literal(const FormulaToken& token) {
        if (!to_number<float>(token.text))
            refuse_formula(token, fmt::format("{} is not a number that a float can hold.", token.text));
        return {.at = token, .value = to_number<double>(token.text).value_or(0)};
    }

    /// Whether the brackets that come next hold several arguments.
    bool sees_list() const {
        int depth = 0;
        for (const FormulaToken& token : tokens_.subspan(at_)) {
            depth += token.text == "(" ? 1 : token.text == ")" ? -1 : 0;
            if (depth == 0 || (depth == 1 && token.text == ",")) break;
            if (token.kind == Kind::end) return false;
        }
        return depth == 1;
    }

    /// The sheet's own names come first, in their exact case, so that `R` and `T` can be defined beside `r` and `t`.
    Node named(const FormulaToken& token) {
        if (std::ranges::count(locals_, token.text) > 0) return node_of(Node::Kind::local, token, token.text);
        const auto entry = sheet_.find(token.text);
        if (entry && sheet_.entries[*entry].has_line()) {
            if (sheet_.entries[*entry].kind() == SheetLine::Kind::function) return entry_call(*entry, token);
            // A slider called `noise` leaves noise(x, y) to the function.
            if (!sees({"("}) || peek().spaced || find_formula_function(token.text) == nullptr)
                return {.kind = Node::Kind::entry, .at = token, .entry = *entry};
        }
        const std::string name = token.text == "M_PI" ? "pi" : lowercase(token.text);
        if (is_formula_variable(name) && !sheet_.find(name)) return node_of(Node::Kind::variable, token, name);
        for (const std::string_view index : {"threadIdx", "blockIdx", "blockDim", "gridDim"}) {
            if (name != lowercase(index) || !sees({"."})) continue;
            const std::string& axis = peek(1).text;
            if (axis != "x" && axis != "y" && axis != "z")
                refuse_formula(peek(), fmt::format("{} has the parts x and y.", index));
            at_ += 2;
            return node_of(Node::Kind::launch_index, token, fmt::format("{}.{}", index, axis));
        }
        const FormulaFunction* function = find_formula_function(name);
        if (function != nullptr && sees({"("})) {
            if (!function->only_when_called || !peek().spaced || sees_list()) return applied(*function, token);
            sheet_.notes.push_back(formula_note(token, fmt::format("Before a space, '{}' is a slider.", token.text),
                                                fmt::format("For the function, write {}(...).", function->name)));
        }
        // `step` and `mix` are natural names for sliders, but `sin x` is a call that lacks its brackets.
        if (function != nullptr && !function->only_when_called &&
            (find_formula_helper(function->cuda) == nullptr || peek().kind == Kind::name ||
             peek().kind == Kind::number)) {
            refuse_formula(
                token, fmt::format("{} is a function, and is ambiguous without brackets.", token.text),
                fmt::format("Write {}({}){}.", function->name, function->parameters, sees({"^", "²"}) ? "^2" : ""));
        }
        if (sees({"("}) && !peek().spaced && (peek().column - token.column > 1 || sees_list())) {
            refuse_formula(token, fmt::format("There is no function '{}'.", token.text),
                           fmt::format("Define it on a line of its own, as in {0}(u) = u^2. If it is a slider, write "
                                       "{0} * (...).",
                                       token.text));
        }
        if (sees({"."})) {
            refuse_formula(token, fmt::format("There is no point '{}'.", token.text),
                           fmt::format("Add the line {} = (0, 0).", token.text));
        }
        return {.kind = Node::Kind::entry, .at = token, .entry = entry ? *entry : new_slider(token, name)};
    }

    std::size_t new_slider(const FormulaToken& token, std::string_view name) {
        if (token.text.starts_with('_')) refuse_formula(token, "A slider's name must start with a letter.");
        const std::string_view head = name.substr(0, name.size() - 1);
        const std::string_view last = name.substr(head.size());
        const bool product = head == "pi" || sheet_.find(token.text.substr(0, head.size())) ||
                             (head.size() == 1 && std::string_view("xytrk").find(head) != std::string_view::npos);
        if (std::string_view("xytr").find(last) != std::string_view::npos &&
            (product || find_formula_function(head) != nullptr)) {
            const std::string meant =
                fmt::format(fmt::runtime(product ? "{}*{}" : "{}({})"), token.text.substr(0, head.size()), last);
            sheet_.notes.push_back(formula_note(token,
                                                fmt::format("'{}' is one name, so it became a slider.", token.text),
                                                fmt::format("You may have meant {}.", meant)));
        }
        sheet_.entries.push_back(
            {.line = {.about = {.kind = SheetLine::Kind::slider, .name = token.text}, .first = token}, .initial = {1}});
        return sheet_.entries.size() - 1;
    }

    /// Reads the brackets that come next. They must hold from `least` to `most` arguments.
    void read_arguments(Node& call, std::size_t least, std::size_t most, std::string_view parameters) {
        const FormulaToken& opening = tokens_[at_++];
        std::vector<std::size_t> commas;
        if (least > 0 || !sees({")"})) call.operands.push_back(enclosed(false));
        while (sees({","})) {
            commas.push_back(at_++);
            call.operands.push_back(enclosed(false));
        }
        close(opening, ")");
        call.end = tokens_[at_ - 1].end;
        const std::size_t count = call.operands.size();
        if (count >= least && count <= most) return;
        if (count > most) {
            for (const std::size_t comma : commas) refuse_decimal_comma(comma);
        }
        refuse_formula(call.at,
                       fmt::format("{} takes {}{}, not {}.", call.name, least < most ? "at most " : "",
                                   counted(most, "argument"), count),
                       fmt::format("Write {}({}).", call.name, parameters));
    }

    Node entry_call(std::size_t entry, const FormulaToken& token) {
        const std::vector<std::string> parameters = sheet_.entries[entry].line.about.parameters;
        const std::string list = fmt::format("{}", fmt::join(parameters, ", "));
        if (!sees({"("})) {
            refuse_formula(token, fmt::format("{} is a function, and needs its brackets.", token.text),
                           fmt::format("Write {}({}).", token.text, list));
        }
        Node node{.kind = Node::Kind::entry_call, .at = token, .name = token.text, .entry = entry};
        read_arguments(node, parameters.size(), parameters.size(), list);
        return node;
    }

    Node applied(const FormulaFunction& function, const FormulaToken& token) {
        if (function.form == Form::sum) return series(token);
        Node node{.kind = Node::Kind::call, .at = token, .name = std::string(function.name), .function = &function};
        const bool takes_points = function.form == Form::coordinates || function.form == Form::points;
        const auto arity = static_cast<std::size_t>(function.arity());
        const std::size_t most = function.form == Form::points ? 4 : 3;
        read_arguments(node, takes_points ? 1 : arity, takes_points ? most : arity, function.parameters);
        return node;
    }

    Node series(const FormulaToken& token) {
        const FormulaToken& opening = tokens_[at_++];
        const auto expect = [&](bool found) {
            if (found) return;
            refuse_formula(peek(), "A sum takes a name to count with, its first and last values, and a term.",
                           "Write sum(n, 1, 8, sin(n x) / n).");
        };
        expect(peek().kind == Kind::name && !peek().text.starts_with('_'));
        Node node = node_of(Node::Kind::sum, token, tokens_[at_++].text);
        for (int operand = 0; operand < 3; ++operand) {
            expect(accept({","}) != nullptr);
            if (operand == 2) locals_.push_back(node.name);
            node.operands.push_back(enclosed(false));
        }
        locals_.pop_back();
        expect(!sees({","}));
        close(opening, ")");
        return node;
    }

    std::span<const FormulaToken> tokens_;
    std::vector<std::string> locals_;
    Sheet& sheet_;
    std::size_t at_ = 0;
    int depth_ = 0;
    int deepest_ = 0;
    bool inside_bars_ = false;  ///< There a `|` closes, rather than opening another factor.
};

}  // namespace

ParsedValue parse_formula_value(std::span<const FormulaToken> tokens, std::vector<std::string> parameters,
                                Sheet& sheet) {
    return FormulaParser(tokens, std::move(parameters), sheet).parse();
}

}  // namespace wf::reader
