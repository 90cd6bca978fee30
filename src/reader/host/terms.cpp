#include <fmt/format.h>

#include <cmath>
#include <iterator>
#include <memory>
#include <utility>

#include "reader/host/arithmetic.hpp"
#include "reader/host/operations.hpp"

namespace wf::reader {
namespace {

constexpr int deepest_term = 100;
constexpr std::size_t longest_expression = 200;

std::function<double()> cast_to(bool integer, std::function<double()> value) {
    if (!integer) return value;
    return [value = std::move(value)] { return std::trunc(value()); };
}

}  // namespace

Arithmetic::Term Arithmetic::expression(Tokens tokens) {
    if (tokens.empty() || ++effort_.terms > most_terms) throw NotArithmetic();
    const Nested nested(effort_.open_terms, deepest_term);
    // Each operator wraps the ones before it, and they are worked out by as many calls within each other.
    for (std::size_t at = 0, count = 0; at < tokens.size(); at = tokens.after(at)) {
        if (++count > longest_expression) throw NotArithmetic();
    }
    const std::size_t question = tokens.find("?");
    for (std::size_t at = 0; at < question; at = tokens.after(at)) {
        const std::string_view symbol = tokens[at].text;
        if (tokens[at].kind != Token::Kind::symbol || !symbol.ends_with('=') || binary_operator(symbol) != nullptr)
            continue;
        overwritten_ = symbol == "=" ? tokens.begin() : nullptr;
        const Term target = expression(tokens.slice(0, at));
        return assignment(target, symbol.substr(0, symbol.size() - 1), expression(tokens.slice(at + 1)));
    }
    if (question < tokens.size()) {
        const std::size_t colon = tokens.find(":", question);
        const Number holds = number(tokens.slice(0, question));
        const Term yes = expression(tokens.slice(question + 1, colon));
        const Term no = expression(tokens.slice(colon + 1));
        if (yes.is_number() && no.is_number())
            return {[holds, one = yes.value, other = no.value] { return holds() != 0 ? one() : other(); },
                    yes.integer && no.integer};
        HostVariable& chosen = variables_.emplace_back(yes.shape());
        return outcome(
            {[holds, one = assignment(whole(chosen), "", yes).index, other = assignment(whole(chosen), "", no).index] {
                (holds() != 0 ? one : other)();
                return Flow::next;
            }},
            chosen);
    }
    std::size_t at = 0;
    Term term = binary(tokens, at, 1);
    if (at != tokens.size()) throw NotArithmetic();
    return term;
}

Arithmetic::Number Arithmetic::number(Tokens tokens) {
    Term term = expression(tokens);
    if (!term.value) throw NotArithmetic();
    return std::move(term.value);
}

std::vector<Arithmetic::Term> Arithmetic::arguments_in(Tokens list) {
    std::vector<Term> arguments;
    for (const Tokens argument : list.list()) {
        if (!argument.empty()) arguments.push_back(expression(argument));
    }
    return arguments;
}

std::vector<Arithmetic::Term> Arithmetic::numbers_of(Tokens tokens) {
    const bool is_list = tokens[0] == "{" && tokens.after(0) == tokens.size();
    return numbers_of(is_list ? arguments_in(tokens.inside(0)) : std::vector{expression(tokens)});
}

std::vector<Arithmetic::Term> Arithmetic::numbers_of(const std::vector<Term>& terms) {
    std::vector<Term> numbers;
    for (const Term& term : terms) {
        if (term.is_number()) {
            numbers.push_back({term.value, term.integer});
            continue;
        }
        if (term.points || term.variable == nullptr) throw NotArithmetic();
        const auto first = std::make_shared<double>();
        const std::size_t start = term.variable->slot_of(term.path);
        for (std::size_t slot = 0; slot < term.numbers; ++slot) {
            numbers.push_back({[variable = term.variable, first, slot, index = slot == 0 ? term.index : Number()] {
                                   if (index) *first = index();
                                   return variable->at(*first + static_cast<double>(slot));
                               },
                               !is_real(term.variable->slots[start + slot].scalar)});
        }
    }
    return numbers;
}

Arithmetic::Term Arithmetic::gathered(HostVariable shape, std::vector<Term> numbers) {
    effort_.terms += numbers.size();
    if (numbers.size() != shape.slots.size() || numbers.empty()) throw NotArithmetic();
    HostVariable& made = variables_.emplace_back(std::move(shape));
    return outcome({storing(made, [] { return 0.0; }, std::move(numbers))}, made);
}

/// An empty `symbol` is a plain `=`. The result's `index` does the work.
Arithmetic::Term Arithmetic::assignment(const Term& target, std::string_view symbol, const Term& source) {
    HostVariable* const variable = target.variable;
    if (variable == nullptr || target.temporary) throw NotArithmetic();
    if (target.points) {
        if (target.axis > 0 || !target.path.empty()) throw NotArithmetic();
        const Term moved = symbol.empty() ? source : combined(symbol, target, source);
        if (!moved.points || moved.numbers != target.numbers) throw NotArithmetic();
        // Only a pointer can move. An array takes the numbers of the one that a function has made.
        if (!variable->is_pointer && !moved.temporary) throw NotArithmetic();
        Term result = target;
        result.index = [variable, moved] {
            const double first = moved.index();
            HostVariable& other = *moved.variable;
            if (&other == variable) {
                variable->offset += first;
            } else if (variable->is_pointer) {
                variable->point_at(other, first);
            } else if (other.target == nullptr || other.offset != 0) {
                throw NotArithmetic();
            } else {
                for (std::size_t index = 0; index < other.target->is_set.size(); ++index)
                    variable->set(static_cast<double>(index), other.target->numbers[index]);
            }
            return 0.0;
        };
        return result;
    }
    if (target.is_number() && source.is_number()) {
        const BinaryOperator* operation = binary_operator(symbol);
        if (operation == nullptr && !symbol.empty()) throw NotArithmetic();
        const Number work = [variable, index = target.index, operation, value = source.value] {
            const double given = value();
            const double at = index();
            variable->set(at, operation == nullptr ? given : operation->apply(variable->at(at), given));
            return at;
        };
        return place(*variable, work, target.path);
    }
    if (!symbol.empty()) {
        const HostVariable shape = target.shape();
        if (const Item* own = overload(fmt::format("{}=", symbol), {source}, &shape))
            return call_own(*own, {source}, &target);
        return assignment(target, "", combined(symbol, target, source));
    }
    std::vector<Term> numbers = numbers_of(std::vector{source});
    // Braces leave the rest zero.
    if (source.path.empty() && source.variable != nullptr && source.variable->members[0] == ".0" &&
        numbers.size() < target.numbers)
        numbers.resize(target.numbers, {[] { return 0.0; }});
    if (numbers.size() != target.numbers) throw NotArithmetic();
    return place(
        *variable,
        [variable, index = target.index, numbers = std::move(numbers)] {
            const double first = index();
            double at = first;
            for (const Term& each : numbers) variable->set(at++, each.value());
            return first;
        },
        target.path);
}

Arithmetic::Term Arithmetic::combined(std::string_view symbol, const Term& left, const Term& right) {
    const BinaryOperator* operation = binary_operator(symbol);
    if (operation == nullptr) throw NotArithmetic();
    if (left.points && right.is_number() && (symbol == "+" || symbol == "-")) {
        if (left.axis < left.variable->rows.size()) throw NotArithmetic();
        Term moved = left;
        moved.index = [index = left.index, steps = right.value,
                       each = static_cast<double>(left.numbers) * (symbol == "+" ? 1 : -1)] {
            return index() + steps() * each;
        };
        return moved;
    }
    if (!left.value || !right.value) {
        const HostVariable shape = left.shape();
        if (const Item* own = left.value ? nullptr : overload(symbol, {right}, &shape))
            return call_own(*own, {right}, &left);
        if (const Item* own = overload(symbol, {left, right}, nullptr)) return call_own(*own, {left, right});
        return by_component(symbol, left, right);
    }
    // Of a pointer it is only known that it is not null.
    if ((left.points || right.points) && ((left.points && right.points) || operation->precedence > 6))
        throw NotArithmetic();
    const bool integer = !operation->keeps_reals || (left.integer && right.integer);
    Number value = [operation, one = left.value, other = right.value] {
        const double first = one();
        // The right side of `&&` and `||` may be an element that is not there.
        if (operation->precedence <= 2 && (first != 0) == (operation->precedence == 1)) return first != 0 ? 1.0 : 0.0;
        const double second = other();
        // It stands for a member that is unknown, and a comparison would hide that.
        if (!operation->keeps_reals && (std::isnan(first) || std::isnan(second))) throw NotArithmetic();
        return operation->apply(first, second);
    };
    return {cast_to(integer && symbol == "/", std::move(value)), integer};
}

Arithmetic::Term Arithmetic::binary(Tokens tokens, std::size_t& at, int lowest) {
    Term left = unary(tokens, at);
    for (const BinaryOperator* operation = binary_operator(tokens[at].text);
         operation != nullptr && operation->precedence >= lowest; operation = binary_operator(tokens[at].text))
        left = combined(operation->symbol, left, binary(tokens, ++at, operation->precedence + 1));
    return left;
}

Arithmetic::Term Arithmetic::cast(Tokens type, Term operand) {
    if (operand.points) {
        const auto wanted = shape_of(type.slice(0, type.find("*")));
        if (wanted &&
            (wanted->slots.size() != operand.numbers || wanted->slots[0].scalar != operand.shape().slots[0].scalar))
            throw NotArithmetic();
        return operand;
    }
    if (const auto integer = casts_to_integer(type); integer && operand.value)
        return {cast_to(*integer, operand.value), *integer};
    return make(type, {std::move(operand)});
}

Arithmetic::Term Arithmetic::unary(Tokens tokens, std::size_t& at) {
    const Nested nested(effort_.open_terms, deepest_term);
    if (++effort_.terms > most_terms) throw NotArithmetic();
    const std::size_t start = at;
    const Token& token = tokens[at];
    if (token.is_any({"-", "+", "!", "++", "--", "*", "&"})) {
        Term operand = unary(tokens, ++at);
        if (token == "*") return pointee(operand);
        if (token == "&") {
            if (operand.variable == nullptr || operand.points) throw NotArithmetic();
            operand.points = true;
            operand.axis = operand.variable->rows.size();
            operand.value = [] { return 1.0; };
            return operand;
        }
        if (token.is_any({"++", "--"})) return assignment(operand, token.text.substr(1), {[] { return 1.0; }});
        if (token == "!") return combined("==", operand, {[] { return 0.0; }});
        const Term sign{[value = token == "-" ? -1.0 : 1.0] { return value; }};
        return operand.value ? combined("*", sign, operand) : by_component("*", sign, operand);
    }
    const Tokens inside = tokens.inside(at);
    const Token& next = tokens[tokens.after(at)];
    const bool names_type = casts_to_integer(inside) || inside.back() == "*" ||
                            (inside.size() == 1 && inside[0].is_name() && (next.is_name() || next == "{"));
    if (token != "(" || !names_type) return postfix(tokens, at);
    at = tokens.after(start);
    if (next != "{") return cast(inside, unary(tokens, at));
    const Tokens list = tokens.inside(at);
    at = tokens.after(at);
    return make(inside, arguments_in(list));
}

}  // namespace wf::reader
