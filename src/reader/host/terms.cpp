#include <cmath>
#include <iterator>
#include <utility>

#include "reader/host/arithmetic.hpp"
#include "reader/host/operations.hpp"

namespace wf::reader {
namespace {

constexpr std::size_t most_terms = 8000;
constexpr double largest_random_number = 2147483647;

/// Whether a cast to the type gives a whole number; nothing if it is no arithmetic type.
std::optional<bool> casts_to_integer(Tokens type) {
    const auto is_arithmetic = [](const Token& word) {
        return is_type_word(word) || word.text.ends_with("_t") || word.is_any({"uchar", "uint", "const", "std", "::"});
    };
    if (type.empty() || !std::ranges::all_of(type, is_arithmetic)) return std::nullopt;
    return !type.mentions("float") && !type.mentions("double");
}

struct Distribution {
    Tokens low;
    Tokens high;
    bool is_whole;
};

/// The last `uniform_real_distribution<T> name(low, high)`, or the same of ints, before that use of the name.
std::optional<Distribution> distribution_named(Tokens all, const Token& name) {
    std::optional<Distribution> found;
    for (std::size_t at = 0; at < all.size() && &all[at] != &name; ++at) {
        if (!all[at].is_any({"uniform_real_distribution", "uniform_int_distribution"})) continue;
        const std::size_t declared = all.after_angles(at + 1);
        const std::vector<Tokens> ends = all.inside(declared + 1).list();
        if (all[declared] == name.text && ends.size() == 2)
            found = {ends[0], ends[1], all[at] == "uniform_int_distribution"};
    }
    return found;
}

std::function<double()> cast_to(bool integer, std::function<double()> value) {
    if (!integer) return value;
    return [value = std::move(value)] { return std::trunc(value()); };
}

}  // namespace

HostVariable* Arithmetic::find(std::string_view name) const {
    for (const Scope* scope : {&locals_, &outermost_}) {
        if (const auto found = scope->find(name); found != scope->end()) return found->second;
    }
    return nullptr;
}

Arithmetic::Term Arithmetic::expression(Tokens tokens) {
    if (tokens.empty() || ++terms_ > most_terms) throw NotArithmetic();
    const std::size_t question = tokens.find("?");
    for (std::size_t at = 0; at < question; at = tokens.after(at)) {
        const std::string_view symbol = tokens[at].text;
        if (symbol.ends_with('=') && binary_operator(symbol) == nullptr)
            return assignment(tokens.slice(0, at), symbol.substr(0, symbol.size() - 1), tokens.slice(at + 1));
    }
    if (question < tokens.size()) {
        const std::size_t colon = tokens.find(":", question);
        const Term yes = expression(tokens.slice(question + 1, colon));
        const Term no = expression(tokens.slice(colon + 1));
        return {[holds = expression(tokens.slice(0, question)).value, one = yes.value, other = no.value] {
                    return holds() != 0 ? one() : other();
                },
                yes.integer && no.integer};
    }
    std::size_t at = 0;
    Term term = binary(tokens, at, 1);
    if (at != tokens.size()) throw NotArithmetic();
    return term;
}

std::vector<Arithmetic::Term> Arithmetic::numbers_of(Tokens tokens) {
    if (++terms_ > most_terms) throw NotArithmetic();
    const std::size_t open = tokens[0].is_name() ? (tokens[1].is_name() ? 2 : 1) : 0;
    std::vector<Term> numbers;
    if (tokens[open].is_any({"{", "("}) && tokens.after(open) == tokens.size()) {
        std::vector<Tokens> parts = tokens.inside(open).list();
        std::erase_if(parts, std::mem_fn(&Tokens::empty));
        if (const Item* function = own_function(reading_.outline, tokens[0].text, parts.size()))
            return call_own(*function, parts);
        const auto& items = reading_.outline.named(tokens[0].text);
        const auto type = std::ranges::find_if(
            items, [](const Item* item) { return item->kind == Item::Kind::type && item->has_body; });
        if (type != items.end()) numbers = construct(**type, parts);
        if (!numbers.empty()) return numbers;
        const bool names_type = std::ranges::count(items, Item::Kind::type, &Item::kind) > 0;
        if (open != 1 || names_type || tokens[1] == "{" || tokens[0].text.starts_with("make_")) {
            for (const Tokens part : parts) std::ranges::move(numbers_of(part), std::back_inserter(numbers));
            return numbers;
        }
    }
    if (const auto whole = place_of(tokens); whole && whole->numbers > 1) {
        for (std::size_t slot = 0; slot < whole->numbers; ++slot) {
            numbers.push_back({[variable = whole->variable, first = whole->index, slot] {
                return variable->at(first() + static_cast<double>(slot));
            }});
        }
    } else if (tokens.size() == 1 && tokens[0].is_name() && find(tokens[0].text) == nullptr) {
        const Expression given = reading_.values.of(tokens);
        for (const std::optional<double> number : evaluate_all(given)) {
            if (!number) throw NotArithmetic();
            numbers.push_back({[value = *number] { return value; }, given.integer});
        }
    }
    if (numbers.empty()) numbers.push_back(expression(tokens));
    return numbers;
}

/// An empty `source` steps by one.
Arithmetic::Term Arithmetic::assignment(Tokens target, std::string_view symbol, Tokens source) {
    overwritten_ = symbol.empty() ? target.begin() : nullptr;
    const Term place = expression(target);
    const BinaryOperator* operation = binary_operator(symbol);
    if (place.variable == nullptr || (operation == nullptr && !symbol.empty())) throw NotArithmetic();
    auto value = source.empty() ? [] { return 1.0; } : expression(source).value;
    return {[variable = place.variable, index = place.index, operation, value = std::move(value)] {
                const double given = value();
                const double at = index();
                variable->set(at, operation == nullptr ? given : operation->apply(variable->at(at), given));
                return variable->at(at);
            },
            place.integer};
}

Arithmetic::Term Arithmetic::binary(Tokens tokens, std::size_t& at, int lowest) {
    Term left = unary(tokens, at);
    for (const BinaryOperator* operation = binary_operator(tokens[at].text);
         operation != nullptr && operation->precedence >= lowest; operation = binary_operator(tokens[at].text)) {
        Term right = binary(tokens, ++at, operation->precedence + 1);
        const bool integer = !operation->keeps_reals || (left.integer && right.integer);
        std::function<double()> value = [operation, one = std::move(left.value), other = std::move(right.value)] {
            const double first = one();
            // The right side of `&&` and `||` may be an element that is not there.
            if (operation->precedence <= 2 && (first != 0) == (operation->precedence == 1))
                return first != 0 ? 1.0 : 0.0;
            return operation->apply(first, other());
        };
        left = {cast_to(integer && operation->symbol == "/", std::move(value)), integer};
    }
    return left;
}

Arithmetic::Term Arithmetic::unary(Tokens tokens, std::size_t& at) {
    if (++terms_ > most_terms) throw NotArithmetic();
    const std::size_t start = at;
    const Token& token = tokens[at];
    if (token.is_any({"-", "+", "!"})) {
        const Term operand = unary(tokens, ++at);
        if (token == "!") return {[value = operand.value] { return value() == 0 ? 1.0 : 0.0; }};
        return {[value = operand.value, sign = token == "-" ? -1.0 : 1.0] { return sign * value(); }, operand.integer};
    }
    if (token.is_any({"++", "--"})) {
        named(tokens, ++at);
        return assignment(tokens.slice(start + 1, at), token.text.substr(1), {});
    }
    if (token == "*") {
        HostVariable* variable = find(tokens[at + 1].text);
        if (variable == nullptr) throw NotArithmetic();
        at += 2;
        Term term = element(*variable, tokens, at, true);
        if (!term.value || tokens[at].is_any({"++", "--"})) throw NotArithmetic();
        return term;
    }
    if (token == "(") {
        at = tokens.after(at);
        const auto integer = casts_to_integer(tokens.inside(start));
        return integer ? Term{cast_to(*integer, unary(tokens, at).value), *integer} : expression(tokens.inside(start));
    }
    if (token.kind == Token::Kind::number || token.text.starts_with('\'')) {
        const Expression literal = parse_literal(tokens[at++].text);
        if (!literal.known()) throw NotArithmetic();
        return {[value = literal.value] { return value; }, literal.integer};
    }
    Term term = named(tokens, at);
    if (!tokens[at].is_any({"++", "--"})) return term;
    const std::string_view symbol = tokens[at].text.substr(1);
    const Term stepped = assignment(tokens.slice(start, at++), symbol, {});
    return {[value = stepped.value, step = symbol == "+" ? 1.0 : -1.0] { return value() - step; }, stepped.integer};
}

Arithmetic::Term Arithmetic::named(Tokens tokens, std::size_t& at) {
    while (tokens[at + 1] == "::") at += 2;
    const std::size_t start = at;
    const Token& name = tokens[at++];
    if (!name.is_name()) throw NotArithmetic();
    Tokens type = tokens.slice(start, at);
    if (name == "static_cast") {
        at = tokens.after_angles(at);
        type = tokens.slice(start + 2, at - 1);
    }
    if (tokens[at] == "(" && name != "sizeof") {
        const Tokens inside = tokens.inside(at);
        at = tokens.after(at);
        const auto integer = casts_to_integer(type);
        if (integer) return {cast_to(*integer, expression(inside).value), *integer};
        return call(name, inside.empty() ? std::vector<Tokens>() : inside.list());
    }
    HostVariable* variable = find(name.text);
    if (variable == nullptr && tokens[at] == "[") {
        variable = &variables_.emplace_back(
            HostVariable::of(reading_.values.types().of(reading_.values.declared_type(name.text))));
        variable->is_array = true;
        declare_as(name.text, &name, *variable);
        // One loop often fills several arrays. What goes into another is forgotten, so reading it back is refused.
        if (variable->numbers.empty() && &name != overwritten_) throw NotArithmetic();
        if (!variable->numbers.empty()) outermost_[name.text] = variable;
    }
    if (variable != nullptr && (tokens[at] != "." || tokens[at + 2] != "(")) {
        Term term = element(*variable, tokens, at);
        if (!term.value) throw NotArithmetic();
        return term;
    }

    while (tokens[at].is_any({".", "->", "("})) at = tokens[at] == "(" ? tokens.after(at) : at + 2;
    const Expression given =
        name == "RAND_MAX" ? Expression::number(largest_random_number) : reading_.values.of(tokens.slice(start, at));
    const auto value = evaluate(given);
    if (at > start + 1) {
        if (!value) throw NotArithmetic();
        return {[number = *value] { return number; }, given.integer};
    }
    // A variable of the function around the statement, such as a sum, or a counter that is yet to be set.
    const Tokens declared = reading_.values.declared_type(name.text);
    if (!value && (&name != overwritten_ || declared.empty())) throw NotArithmetic();
    const bool integer = value ? given.integer : casts_to_integer(declared).value_or(false);
    variable = &variables_.emplace_back(HostVariable{
        .slots = {{integer ? Scalar::i64 : Scalar::f64, 0}}, .members = {""}, .numbers = {value.value_or(0)}});
    outermost_[name.text] = variable;
    return element(*variable, tokens, at);
}

std::optional<Arithmetic::Term> Arithmetic::place_of(Tokens tokens) {
    const bool starred = tokens[0] == "*";
    std::size_t at = starred ? 2 : 1;
    HostVariable* variable = find(tokens[at - 1].text);
    if (variable == nullptr || (tokens[at] == "." && tokens[at + 2] == "(")) return std::nullopt;
    Term term = element(*variable, tokens, at, starred);
    return at == tokens.size() ? std::optional(std::move(term)) : std::nullopt;
}

Arithmetic::Term Arithmetic::pointee(Tokens tokens) {
    if (tokens[0] == "&") {
        if (auto place = place_of(tokens.slice(1))) return *std::move(place);
    }
    HostVariable* array = find(tokens[0].text);
    if (array == nullptr || !array->is_array || (tokens.size() > 1 && tokens[1] != "+")) throw NotArithmetic();
    auto steps = tokens.size() > 1 ? expression(tokens.slice(2)).value : [] { return 0.0; };
    const std::size_t each = array->slots.size();
    return {.variable = array,
            .index = [steps = std::move(steps), each] { return steps() * static_cast<double>(each); },
            .numbers = each};
}

Arithmetic::Term Arithmetic::element(HostVariable& variable, Tokens tokens, std::size_t& at, bool starred) {
    std::function<double()> number;
    const bool subscripted = variable.is_array && !starred && tokens[at] != "->";
    for (std::size_t axis = 0; subscripted && axis <= variable.rows.size(); ++axis, at = tokens.after(at)) {
        if (tokens[at] != "[") throw NotArithmetic();
        auto subscript = expression(tokens.inside(at)).value;
        if (axis == 0) {
            number = std::move(subscript);
        } else {
            number = [row = std::move(number), length = variable.rows[axis - 1], column = std::move(subscript)] {
                return row() * length + column();
            };
        }
    }
    std::string path;
    if (tokens[at] == "->") {
        path.append(".").append(tokens[at + 1].text);
        at += 2;
    }
    while (tokens[at].is_any({".", "["})) {
        // The members of an array in a struct each have a path of their own, so the subscript must be a number.
        if (tokens[at] == "[" && tokens[at].reach != 2) throw NotArithmetic();
        const std::size_t end = tokens[at] == "." ? at + 2 : tokens.after(at);
        for (; at < end; ++at) path += tokens[at].text;
    }
    const auto is_part = [&](const std::string& member) { return is_within(member, path); };
    const auto slot =
        static_cast<std::size_t>(std::ranges::find_if(variable.members, is_part) - variable.members.begin());
    if (slot == variable.members.size()) throw NotArithmetic();
    Term term{.integer = !is_real(variable.slots[slot].scalar),
              .variable = &variable,
              .numbers = static_cast<std::size_t>(std::ranges::count_if(variable.members, is_part))};
    term.index = [number = std::move(number), each = static_cast<double>(variable.slots.size()),
                  first = static_cast<double>(slot)] { return number ? number() * each + first : first; };
    if (term.numbers == 1) term.value = [&variable, index = term.index] { return variable.at(index()); };
    return term;
}

Arithmetic::Term Arithmetic::call(const Token& name, const std::vector<Tokens>& arguments) {
    if (const Item* function = own_function(reading_.outline, name.text, arguments.size())) {
        std::vector<Term> numbers = call_own(*function, arguments);
        if (numbers.size() != 1) throw NotArithmetic();
        return std::move(numbers[0]);
    }
    if (name.is_any({"rand", "random", "drand48"}) && arguments.empty()) {
        const double scale = name == "drand48" ? 1 / (largest_random_number + 1) : 1;
        return {[this, scale] {
                    used_random_ = true;
                    return scale * static_cast<double>(random_() >> 1);
                },
                name != "drand48"};
    }
    if (const auto range = distribution_named(reading_.code.tokens(), name); range && arguments.size() == 1) {
        const bool whole = range->is_whole;
        return {[this, whole, low = expression(range->low).value, high = expression(range->high).value] {
                    used_random_ = true;
                    const double share = static_cast<double>(random_()) * 0x1p-32;
                    return whole ? low() + std::floor(share * (high() - low() + 1)) : std::lerp(low(), high(), share);
                },
                whole};
    }
    if (name == "memset" && arguments.size() == 3) {
        HostVariable* variable = arguments[0].size() == 1 ? find(arguments[0][0].text) : nullptr;
        if (variable == nullptr || variable->target != nullptr || arguments[1].spelling() != "0") throw NotArithmetic();
        return {[variable] {
            variable->numbers.clear();
            variable->is_set.clear();
            variable->set(0, 0);
            return 0.0;
        }};
    }
    const MathsFunction* function = maths_function(name.text);
    // Such as a library's clock, at the start.
    if (function == nullptr && arguments.empty() && reading_.values.stand_in) return {[] { return 0.0; }, false};
    if (function == nullptr || function->arguments != arguments.size()) throw NotArithmetic();
    const Term first = expression(arguments.front());
    const Term second = arguments.size() > 1 ? expression(arguments[1]) : Term{[] { return 0.0; }};
    return {[function, one = first.value, other = second.value] {
                const double value = one();
                return function->apply(value, other());
            },
            first.integer && second.integer && name.is_any({"abs", "min", "max"})};
}

}  // namespace wf::reader
