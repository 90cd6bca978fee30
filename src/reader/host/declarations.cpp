#include <utility>

#include "reader/host/arithmetic.hpp"

namespace wf::reader {
namespace {

constexpr int most_open_variables = 8;
constexpr double most_copies_in_vector = 1 << 23;

/// The index of the name in its last declaration before `use`, in that function or else at the top level; 0 if none.
std::size_t declaration_before(const Reading& reading, std::string_view name, const Token* use) {
    const Tokens all = reading.code.tokens();
    const Item* user = reading.outline.function_around(use);
    std::size_t found = 0;
    for (std::size_t at = 1; at < all.size(); ++at) {
        if (all[at] != name) continue;
        const Item* item = reading.outline.around(&all[at]);
        const bool is_local = user != nullptr && &all[at] < use && &all[at] > user->tokens.begin();
        if (item == nullptr || (!is_local && (found != 0 || item->kind != Item::Kind::variable))) continue;
        // In `a * b` and `a & b`, what comes first is no type.
        const Token& word = all[at - 2];
        const bool is_type = is_type_word(word) || word == ">" || all[at + 1] == "=" || !is_local ||
                             &all[at] < user->body.begin() || all[at - 3].is_any({";", "{", "}"});
        const bool after_type = all[at - 1].is_name() ? !all[at - 1].is_any({"return", "else", "sizeof", "delete"})
                                : all[at - 1] == ">"  ? all[at + 1].is_any({"(", "{", "=", ";", ",", ")"})
                                                      : all[at - 1].is_any({"*", "&"}) && all[at + 1] != "[" &&
                                                            (word.is_name() || word == ">") && is_type;
        if (after_type || !type_before_list(all, at).empty()) found = at;
    }
    return found;
}

/// The type before a declared name, without its stars.
Tokens type_declared_at(Tokens all, std::size_t at) {
    if (const Tokens shared = type_before_list(all, at); !shared.empty()) return shared;
    std::size_t end = at;
    while (all[end - 1].is_any({"*", "&"})) --end;
    std::size_t start = end;
    if (all[start - 1] == ">") {
        --start;
        while (start > 0 && end - start < max_nesting && all.after_angles(start) != end) --start;
    }
    while (all[start - 1].is_name() || all[start - 1] == "::") --start;
    return all.slice(start, end);
}

/// The `T` of a `vector<T>`; empty for any other type.
Tokens vector_element(Tokens type) {
    const std::size_t open = type.find("<");
    return type[open - 1].is_any({"vector", "host_vector"}) ? type.slice(open + 1, type.size() - 1) : Tokens();
}

bool allocates(Tokens value) {
    return std::ranges::any_of(value, [](const Token& it) { return it.is_any({"new", "malloc", "calloc"}); });
}

}  // namespace

std::optional<HostVariable> Arithmetic::shape_of(Tokens type) {
    if (type.empty() || type.mentions("auto")) return std::nullopt;
    const Type known = reading_.values.types().of(type);
    if (known.bytes == 0) return std::nullopt;
    if (known.pointers > 0) throw NotArithmetic();
    return HostVariable::of(known);
}

void Arithmetic::assign(HostVariable& variable, Tokens value) {
    assignment(whole(variable), "", expression(value)).index();
}

Arithmetic::Term Arithmetic::first_value(Tokens type, Tokens rest) {
    if (rest[0] == "=")
        rest = rest.slice(1);
    else if (rest.empty() || rest[0] == "(")
        return make(type, arguments_in(rest.inside(0)));
    return rest[0] == "{" && !type.mentions("auto") ? make(type, arguments_in(rest.inside(0))) : expression(rest);
}

Arithmetic::Step Arithmetic::first_elements(HostVariable& array, Tokens rest) {
    std::size_t at = 0;
    for (; rest[at] == "["; at = rest.after(at)) {
        if (at > 0) array.rows.push_back(number(rest.inside(at))());
    }
    const Tokens value = rest.slice(rest[at] == "=" ? at + 1 : at);
    const std::vector<Tokens> arguments = rest[at] == "(" ? rest.inside(at).list() : std::vector<Tokens>();
    if (!arguments.empty()) {
        return [&array, &work = effort_.work, count = number(arguments[0]),
                copied = arguments.size() > 1 ? numbers_of(arguments[1]) : std::vector<Term>()] {
            const double numbers = count() * static_cast<double>(array.slots.size());
            if (!(numbers >= 0 && numbers < most_copies_in_vector)) throw NotArithmetic();
            work += static_cast<std::size_t>(numbers);
            array.numbers.assign(static_cast<std::size_t>(numbers), 0);
            for (std::size_t index = 0; !copied.empty() && index < array.numbers.size(); ++index)
                array.set(static_cast<double>(index), copied[index % copied.size()].value());
            return Flow::next;
        };
    }
    std::vector<Term> numbers = value[0] == "{" ? numbers_of(value) : std::vector<Term>();
    // `= {0}` only clears what the host goes on to fill.
    if (numbers.size() == 1 && value[1] == "0") numbers.clear();
    if (numbers.size() % array.slots.size() != 0) throw NotArithmetic();
    return storing(array, [] { return 0.0; }, std::move(numbers));
}

void Arithmetic::declare_as(std::string_view name, const Token* use, HostVariable& variable) {
    const Tokens all = reading_.code.tokens();
    const std::size_t found = declaration_before(reading_, name, use);
    if (found == 0) return;
    const Tokens type = type_declared_at(all, found);
    std::size_t end = found + 1;
    while (end < all.size() && !all[end].is_any({",", ";", ")", ":"})) end = all.after(end);
    const Tokens rest = all.slice(found + 1, end);
    if (variable.is_array && type.back() == "Mat" && rest[0] == "(" && rest.inside(0).list().size() == 3) {
        variable.rows.push_back(number(rest.inside(0).list()[1])());
    } else if (variable.is_array) {
        if (rest[0] != "(" || !vector_element(type).empty()) first_elements(variable, rest)();
    } else if (!rest.empty()) {
        assignment(whole(variable), "", first_value(type, rest)).index();
    } else if (variable.members[0].empty() || all[found - 1].is_any({"*", "&"})) {
        return;
    } else {
        // What a struct's defaults leave out stays unset.
        const Term made = make(type, {});
        made.index();
        for (std::size_t slot = 0; slot < made.variable->is_set.size(); ++slot) {
            if (made.variable->is_set[slot]) variable.set(static_cast<double>(slot), made.variable->numbers[slot]);
        }
    }
}

HostVariable& Arithmetic::outside(const Token& name) {
    constexpr std::size_t tokens_for_a_term = 500;
    const Tokens all = reading_.code.tokens();
    const Nested nested(effort_.open_variables, most_open_variables);
    effort_.terms += all.size() / tokens_for_a_term;
    const std::size_t found = declaration_before(reading_, name.text, &name);
    if (found == 0) throw NotArithmetic();
    const Tokens type = type_declared_at(all, found);
    const Tokens element = vector_element(type);
    std::optional<HostVariable> shape = shape_of(element.empty() ? type : element);
    if (!shape && all[found + 1] == "=")
        shape = Arithmetic(reading_, effort_).expression(right_side(all, found + 2)).shape();
    if (!shape) throw NotArithmetic();
    shape->is_array = !element.empty() || all[found - 1] == "*" || all[found + 1] == "[";
    if (&name == overwritten_ && shape->is_array) {
        // One loop often fills several arrays. What goes into another is forgotten, so reading it back is refused.
        declare_as(name.text, &name, *shape);
    } else {
        work_out_before(reading_, effort_, std::span(&name, 1), *shape);
        if (shape->is_set.empty() && &name != overwritten_) throw NotArithmetic();
    }
    HostVariable& variable = variables_.emplace_back(*std::move(shape));
    if (&name != overwritten_ || !variable.is_array) borrowed_[name.text] = &variable;
    return variable;
}

HostVariable& Arithmetic::initialised(const Declarator& declarator, const Term& value, std::vector<Step>& steps) {
    const bool is_vector = !vector_element(declarator.type).empty();
    if (is_vector && value.points && declarator.reference) return *value.variable;
    const bool points = declarator.pointers > 0 || !declarator.extents.empty() || value.points;
    if (points || (declarator.reference && !declarator.is_const())) {
        if (value.variable == nullptr || declarator.pointers > 1 || is_vector) throw NotArithmetic();
        // A struct's own array is passed as a pointer to its first element.
        const Term target = points && !value.points ? member(value, "[0]") : value;
        HostVariable& variable = variables_.emplace_back(target.shape());
        variable.is_array = variable.is_pointer = points;
        if (value.points && value.axis < value.variable->rows.size())
            variable.rows.assign(value.variable->rows.begin() + static_cast<std::ptrdiff_t>(value.axis),
                                 value.variable->rows.end());
        if (declarator.extents.size() > 1) variable.rows.clear();
        for (std::size_t axis = 1; axis < declarator.extents.size(); ++axis)
            variable.rows.push_back(number(declarator.extents[axis])());
        steps.emplace_back([&variable, other = target.variable, index = target.index] {
            variable.point_at(*other, index());
            return Flow::next;
        });
        return variable;
    }
    HostVariable& variable = variables_.emplace_back(shape_of(declarator.type).value_or(value.shape()));
    std::vector<Term> numbers = numbers_of(std::vector{value});
    if (numbers.size() != variable.slots.size()) throw NotArithmetic();
    steps.push_back(storing(variable, [] { return 0.0; }, std::move(numbers)));
    return variable;
}

Arithmetic::Step Arithmetic::declaration(Tokens tokens) {
    std::vector<Step> steps;
    for (const Declarator& declarator : parse_declarators(tokens)) {
        const auto* const name = std::ranges::find(tokens, true, [&](const Token& it) {
            return it.begin == declarator.name.begin && it.text == declarator.name.text;
        });
        if (name == tokens.end() || (declarator.type.mentions("static") && !declarator.is_const()))
            throw NotArithmetic();
        const Tokens after(std::span(name + 1, tokens.end()));
        const Tokens rest = after.slice(0, after.find(","));
        const Tokens element = vector_element(declarator.type);
        const bool owns_elements = !declarator.extents.empty() || (declarator.pointers == 1 && allocates(rest)) ||
                                   (!element.empty() && !declarator.reference && (rest[0] != "=" || rest[1] == "{"));
        HostVariable* variable = nullptr;
        if (owns_elements) {
            std::optional<HostVariable> shape = shape_of(element.empty() ? declarator.type : element);
            if (!shape) throw NotArithmetic();
            variable = &variables_.emplace_back(*std::move(shape));
            variable->is_array = true;
            steps.push_back(first_elements(*variable, rest));
            // Only a list shows how long the array is.
            if (declarator.extents.empty() || !declarator.extents[0].empty()) variable->bytes = 0;
        } else {
            variable = &initialised(declarator, first_value(declarator.type, rest), steps);
        }
        frame_.locals[declarator.name.text] = variable;
    }
    return in_turn(std::move(steps));
}

}  // namespace wf::reader
