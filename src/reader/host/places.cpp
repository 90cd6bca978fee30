#include <fmt/format.h>

#include <algorithm>
#include <utility>

#include "reader/host/arithmetic.hpp"
#include "reader/host/operations.hpp"

// Names, and the members and elements that follow them.

namespace wf::reader {

HostVariable* Arithmetic::find(std::string_view name) const {
    for (const Scope* scope : {&frame_.locals, &outermost_, &borrowed_}) {
        if (const auto found = scope->find(name); found != scope->end()) return found->second;
    }
    return nullptr;
}

Arithmetic::Term Arithmetic::place(HostVariable& variable, Number index, std::string path) {
    const std::size_t slot = variable.slot_of(path);
    const auto numbers = std::ranges::count_if(variable.members, [&](const auto& it) { return is_within(it, path); });
    Term term{.integer = !is_real(variable.slots[slot].scalar),
              .variable = &variable,
              .index = std::move(index),
              .path = std::move(path),
              .numbers = static_cast<std::size_t>(numbers)};
    if (variable.members[slot] == term.path) term.value = [&variable, at = term.index] { return variable.at(at()); };
    return term;
}

Arithmetic::Term Arithmetic::whole(HostVariable& variable) {
    Term term = place(variable, [] { return 0.0; });
    term.points = variable.is_array;
    if (term.points) {
        term.value = [] { return 1.0; };
    } else if (term.value) {
        term.value = [&variable] { return variable.at(0); };
    }
    return term;
}

Arithmetic::Term Arithmetic::member(const Term& object, const std::string& path) {
    if (object.variable == nullptr || object.points) throw NotArithmetic();
    HostVariable& variable = *object.variable;
    std::string full = object.path + path;
    // GLM's components have a second name.
    const std::size_t colour = path.size() == 2 ? std::string_view("rgba").find(path[1]) : std::string_view::npos;
    if (colour != std::string_view::npos &&
        std::ranges::none_of(variable.members, [&](const auto& it) { return is_within(it, full); }))
        full.back() = std::string_view("xyzw")[colour];
    const auto further = static_cast<double>(variable.slot_of(full) - variable.slot_of(object.path));
    Term term = place(variable, [index = object.index, further] { return index() + further; }, full);
    term.temporary = object.temporary;
    return term;
}

Arithmetic::Term Arithmetic::pointee(const Term& pointer) {
    if (!pointer.points || pointer.axis < pointer.variable->rows.size()) throw NotArithmetic();
    return place(*pointer.variable, pointer.index, pointer.path);
}

Arithmetic::Term Arithmetic::subscripted(const Term& term, Number subscript) {
    if (term.variable == nullptr || term.is_number()) throw NotArithmetic();
    if (!term.points && term.shape().members[0][0] != '[') return method(term, "]", {{std::move(subscript)}});
    Term element = term.points ? term : member(term, "[0]");
    const std::vector<double>& rows = term.variable->rows;
    auto stride = static_cast<double>(element.numbers);
    for (std::size_t axis = term.axis; term.points && axis < rows.size(); ++axis) stride *= rows[axis];
    element.index = [first = element.index, subscript = std::move(subscript), stride] {
        return first() + subscript() * stride;
    };
    if (term.points && element.axis++ < rows.size()) return element;
    Term found = place(*term.variable, element.index, element.path);
    found.temporary = term.temporary && !term.points;
    return found;
}

Arithmetic::Term Arithmetic::method(const Term& object, std::string_view name, const std::vector<Term>& arguments) {
    if (object.variable == nullptr) throw NotArithmetic();
    if (!object.points) {
        const HostVariable shape = object.shape();
        const Item* function = overload(name, arguments, &shape);
        if (function == nullptr) throw NotArithmetic();
        return call_own(*function, arguments, &object);
    }
    // Those of a vector, and OpenCV's `at`.
    HostVariable* const array = object.variable;
    const Number length = [array] {
        if (array->target != nullptr || array->numbers.empty()) throw NotArithmetic();
        return static_cast<double>(divide_up(array->numbers.size(), array->slots.size()));
    };
    if (name == "data") return object;
    if (name == "size") return {length};
    if (name == "back") return subscripted(object, [length] { return length() - 1; });
    if (name == "at" && std::ranges::all_of(arguments, &Term::is_number)) {
        Term element = object;
        for (const Term& subscript : arguments) element = subscripted(element, subscript.value);
        return element;
    }
    if ((name != "push_back" && name != "emplace_back") || array->target != nullptr) throw NotArithmetic();
    // What `emplace_back` is given goes to a constructor, if the element's class has one for it.
    std::optional<Term> element;
    for (const Item& item : reading_.outline.items()) {
        if (element || name != "emplace_back" || reading_.outline.members(item).empty() || item.name.text.empty())
            continue;
        if (overload(item.name.text, arguments, array) != nullptr) element = make(std::span(&item.name, 1), arguments);
    }
    if (!element) element = gathered(object.shape(), numbers_of(arguments));
    return assignment(place(*array, [array] { return static_cast<double>(array->numbers.size()); }), "", *element);
}

Arithmetic::Term Arithmetic::variable_named(Tokens tokens, std::size_t start, std::size_t& at) {
    const Token& name = tokens[start];
    if (name.is_any({"NULL", "nullptr"})) return {[] { return 0.0; }};
    if (name == "sizeof" && tokens[at].reach == 2 && frame_.locals.contains(tokens[at + 1].text)) {
        const HostVariable* const local = find(tokens[at + 1].text);
        if (local == nullptr || local->bytes == 0 || local->is_pointer) throw NotArithmetic();
        at = tokens.after(at);
        return {[local] {
            return static_cast<double>(divide_up(local->numbers.size(), local->slots.size()) * local->bytes);
        }};
    }
    if (frame_.self != nullptr && !frame_.locals.contains(name.text)) {
        Term self = whole(*frame_.self);
        const std::string path = "." + std::string(name.text);
        if (std::ranges::any_of(frame_.self->members, [&](const auto& it) { return is_within(it, path); }))
            return member(self, path);
        self.points = true;
        if (name == "this") return self;
    }
    if (HostVariable* variable = find(name.text)) {
        // The code may tell a vector's length where its elements do not.
        const auto length = tokens[at + 1] == "size" && variable->numbers.empty() && !frame_.locals.contains(name.text)
                                ? evaluate(reading_.values.of(tokens.slice(start, at + 4)))
                                : std::nullopt;
        if (!length) return whole(*variable);
        at += 4;
        return {[value = *length] { return value; }};
    }
    if (frame_.locals.contains(name.text) || outermost_.contains(name.text)) throw NotArithmetic();

    std::size_t end = at;
    while (tokens[end].is_any({".", "->", "("})) end = tokens[end] == "(" ? tokens.after(end) : end + 2;
    const Expression given = name == "RAND_MAX"   ? Expression::number(largest_random_number)
                             : tokens[end] == "[" ? Expression{}
                                                  : reading_.values.of(tokens.slice(start, end));
    const auto value = evaluate(given);
    // A guess stands in only for what cannot be worked out, and `x` may as well be a component of a whole vector.
    const bool is_sure = value && !reading_.values.stand_in && (end == at || tokens[end - 1].text.size() > 1);
    if (!is_sure && name != "RAND_MAX" && name != "sizeof") {
        const Frame before = frame_;
        const std::size_t own_terms = effort_.own_terms();
        HostVariable* variable = nullptr;
        try {
            variable = &outside(name);
        } catch (const NotArithmetic&) {
            frame_ = before;
        }
        effort_.terms_aside = effort_.terms - own_terms;
        if (variable != nullptr && (end == at || !value || !variable->is_array)) return whole(*variable);
    }
    if (end > at) {
        at = end;
        if (!value) throw NotArithmetic();
        return {[known = *value] { return known; }, given.integer};
    }
    if (given.kind == Expression::Kind::list) {
        std::vector<Term> numbers;
        HostVariable shape;
        for (const std::optional<double> part : evaluate_all(given)) {
            if (!part) throw NotArithmetic();
            shape.members.push_back(fmt::format(".{}", numbers.size()));
            shape.slots.push_back({Scalar::f64, 0});
            numbers.push_back({[known = *part] { return known; }, given.integer});
        }
        return gathered(std::move(shape), std::move(numbers));
    }
    // A variable of the function around the statement, such as a sum, or a counter that is yet to be set.
    const Tokens declared = reading_.values.declared_type(name.text);
    if (!value && (&name != overwritten_ || !casts_to_integer(declared) || tokens[at] == "[")) throw NotArithmetic();
    HostVariable& variable = variables_.emplace_back(
        HostVariable::number(value ? given.integer : casts_to_integer(declared).value_or(false)));
    variable.numbers = {value.value_or(0)};
    outermost_[name.text] = &variable;
    return whole(variable);
}

Arithmetic::Term Arithmetic::named(Tokens tokens, std::size_t& at) {
    const std::size_t first = at;
    while (tokens[at + 1] == "::") at += 2;
    const std::size_t start = at;
    const Token& name = tokens[at++];
    if (!name.is_name()) throw NotArithmetic();
    if (name.is_any({"static_cast", "reinterpret_cast"})) {
        const std::size_t open = tokens.after_angles(at);
        at = tokens.after(open);
        return cast(tokens.slice(start + 2, open - 1), expression(tokens.inside(open)));
    }
    if (!tokens[at].is_any({"(", "{"}) || name == "sizeof") return variable_named(tokens, start, at);
    const Tokens type = tokens.slice(first, at);
    const Tokens inside = tokens.inside(at);
    const bool has_braces = tokens[at] == "{";
    at = tokens.after(at);
    if (casts_to_integer(type)) return cast(type, expression(inside));
    const bool is_type = has_braces ||
                         std::ranges::count(reading_.outline.named(name.text), Item::Kind::type, &Item::kind) > 0 ||
                         (name.text.find("vec") <= 2 && name.text.back() <= '4');
    return is_type ? make(type, arguments_in(inside)) : call(name, inside);
}

Arithmetic::Term Arithmetic::postfix(Tokens tokens, std::size_t& at) {
    const Token& token = tokens[at];
    Term term;
    if (token.is_any({"(", "{"})) {
        const Tokens inside = tokens.inside(at);
        at = tokens.after(at);
        if (token == "(") {
            term = expression(inside);
        } else {
            std::vector<Term> numbers = numbers_of(arguments_in(inside));
            if (numbers.empty()) numbers.push_back({[] { return 0.0; }});
            HostVariable shape{.slots = std::vector<NumberSlot>(numbers.size(), {Scalar::f64, 0})};
            while (shape.members.size() < numbers.size())
                shape.members.push_back(fmt::format(".{}", shape.members.size()));
            term = gathered(std::move(shape), std::move(numbers));
        }
    } else if (token.kind == Token::Kind::number || token.text.starts_with('\'')) {
        const Expression literal = parse_literal(tokens[at++].text);
        if (!literal.known()) throw NotArithmetic();
        term = {[value = literal.value] { return value; }, literal.integer};
    } else {
        term = named(tokens, at);
    }
    while (tokens[at].is_any({"[", ".", "->"})) {
        if (++effort_.terms > most_terms) throw NotArithmetic();
        if (tokens[at] == "[") {
            term = subscripted(term, number(tokens.inside(at)));
            at = tokens.after(at);
            continue;
        }
        if (tokens[at] == "->") term = pointee(term);
        const std::string_view name = tokens[at + 1].text;
        const std::size_t open = name == "at" ? tokens.after_angles(at + 2) : at + 2;
        term = tokens[open] == "(" ? method(term, name, arguments_in(tokens.inside(open)))
                                   : member(term, "." + std::string(name));
        at = tokens[open] == "(" ? tokens.after(open) : open;
    }
    if (!tokens[at].is_any({"++", "--"})) return term;
    const std::string_view symbol = tokens[at++].text.substr(1);
    const Term one{[] { return 1.0; }};
    return combined(symbol == "+" ? "-" : "+", assignment(term, symbol, one), one);
}

}  // namespace wf::reader
