#include <utility>

#include "reader/host/arithmetic.hpp"

namespace wf::reader {
namespace {

Tokens returned_type(const Item& function) {
    const Tokens head(std::span(function.tokens.begin(), function.parameters.begin()));
    std::size_t end = 0;
    while (end < head.size() && (head[end].begin != function.name.begin || head[end] != function.name.text)) ++end;
    while (head[end - 1] == "::") end -= 2;
    while (head[end - 1] == "&") --end;
    Tokens words = head.slice(head[0] == "template" ? head.after_angles(1) : 0, end);
    while (words[0].is_any({"static", "inline", "constexpr", "extern", "friend"}) || words[0].text.starts_with("__"))
        words = words.slice(1);
    return words;
}

/// For an operator, its symbol.
std::string_view called_as(const Item& function) {
    const Token& last = *(function.parameters.begin() - 2);
    if (*(function.parameters.begin() - 3) == "~") return {};
    return function.name == "operator" ? last.text : function.name.text;
}

/// The source's class that a type names, through any typedefs.
const Item* class_named(const Outline& outline, Tokens type) {
    std::string_view name = type.slice(0, type.find("<")).back().text;
    for (int hops = 0; hops < 4; ++hops) {
        for (const Item* item : outline.named(name)) {
            if (item->kind != Item::Kind::type) continue;
            if (!outline.members(*item).empty()) return item;
            if (!item->declarators.empty()) name = item->declarators[0].type.back().text;
        }
    }
    return nullptr;
}

}  // namespace

const Item* Arithmetic::overload(std::string_view name, const std::vector<Term>& arguments,
                                 const HostVariable* object) {
    const Item* near_fit = nullptr;
    for (const Item* function : reading_.outline.functions()) {
        if (called_as(*function) != name || !function->accepts(arguments.size())) continue;
        const Item* owner = function->tokens.mentions("friend") ? nullptr : reading_.outline.owner(*function);
        if (object == nullptr && owner != nullptr && !function->tokens.slice(0, 5).mentions("static")) continue;
        if (object != nullptr) {
            const auto shape = owner == nullptr ? std::nullopt : shape_of(std::span(&owner->name, 1));
            if (owner == nullptr || (shape ? shape->members != object->members : owner->template_parameters.empty()))
                continue;
        }
        const std::vector<Declarator> parameters = function->parameter_list();
        bool fits = true;
        bool is_exact = true;
        for (std::size_t index = 0; index < arguments.size() && fits; ++index) {
            const Term& argument = arguments[index];
            if (argument.points || parameters[index].pointers > 0 || !parameters[index].extents.empty()) continue;
            const auto wanted = shape_of(parameters[index].type);
            fits = !wanted || wanted->slots.size() == argument.numbers;
            is_exact = is_exact && wanted && wanted->members == argument.shape().members &&
                       (!argument.is_number() || is_real(wanted->slots[0].scalar) != argument.integer);
        }
        if (fits && is_exact) return function;
        if (fits && near_fit == nullptr) near_fit = function;
    }
    return near_fit;
}

Arithmetic::Scope Arithmetic::pass(const Item& function, const std::vector<Term>& arguments, std::vector<Step>& steps) {
    Scope inner;
    std::size_t index = 0;
    for (const Declarator& parameter : function.parameter_list()) {
        const Term argument = index < arguments.size() ? arguments[index++] : expression(parameter.initializer);
        const bool is_unknown = !argument.value && argument.variable == nullptr;
        inner[parameter.name.text] = is_unknown ? nullptr : &initialised(parameter, argument, steps);
    }
    return inner;
}

Arithmetic::Term Arithmetic::outcome(std::vector<Step> steps, HostVariable& result) {
    Term term = place(result, [work = in_turn(std::move(steps))] {
        work();
        return 0.0;
    });
    term.temporary = true;
    term.points = result.is_array;
    if (term.points) term.value = [] { return 1.0; };
    return term;
}

Arithmetic::Term Arithmetic::call_own(const Item& function, const std::vector<Term>& arguments, const Term* object) {
    std::vector<Step> steps;
    Frame inner{.depth = frame_.depth + 1};
    if (object != nullptr) inner.self = &initialised({.reference = true}, *object, steps);
    inner.locals = pass(function, arguments, steps);
    const Tokens type = returned_type(function);
    const bool is_plain = !type.mentions("void") && !type.mentions("*") && !type.mentions("vector");
    HostVariable& result = variables_.emplace_back((is_plain ? shape_of(type) : std::nullopt).value_or(HostVariable{}));
    inner.result = &result;
    const Frame outer = std::exchange(frame_, inner);
    steps.push_back(statement(std::span(function.body.begin() - 1, function.body.end() + 1)));
    frame_ = outer;
    if (result.slots.empty() && !type.mentions("void")) throw NotArithmetic();
    if (result.slots.empty()) result = HostVariable::number(true);
    return outcome(std::move(steps), result);
}

/// From the constructor's `: a(1), b{2}`, or else from the members' own defaults.
void Arithmetic::start_members(const Item& type, const Item* constructor, std::vector<Step>& steps) {
    const Tokens rest = constructor == nullptr
                            ? Tokens()
                            : Tokens(std::span(constructor->parameters.end(), constructor->body.begin() - 1));
    std::vector<Tokens> entries = rest.slice(rest.find(":") + 1).list();
    for (const Item& item : reading_.outline.members(type)) {
        for (const Declarator& declarator : item.declarators) {
            if (item.kind != Item::Kind::variable || declarator.type.mentions("static")) continue;
            const auto listed = std::ranges::find(entries, declarator.name.text, [](Tokens it) { return it[0].text; });
            Tokens value = declarator.initializer;
            if (!value.empty() && !declarator.constructed) value = std::span(value.begin() - 1, value.end());
            if (listed != entries.end()) {
                value = listed->slice(1);
                entries.erase(listed);
            }
            if (value.empty()) continue;
            const Term target = member(whole(*frame_.self), "." + std::string(declarator.name.text));
            const Term given = declarator.extents.empty() ? first_value(declarator.type, value)
                                                          : expression(value.slice(value[0] == "=" ? 1 : 0));
            steps.emplace_back([work = assignment(target, "", given).index] {
                work();
                return Flow::next;
            });
        }
    }
    // It hands on to a base class, or to another constructor.
    if (!entries.empty()) throw NotArithmetic();
}

Arithmetic::Term Arithmetic::make(Tokens type, const std::vector<Term>& arguments) {
    std::optional<HostVariable> shape = shape_of(type);
    if (!shape || ++effort_.terms > most_terms) throw NotArithmetic();
    const Nested nested(effort_.open_terms, max_nesting);
    const Item* record = class_named(reading_.outline, type);
    const Item* constructor = record == nullptr ? nullptr : overload(record->name.text, arguments, &*shape);
    if (record != nullptr && (constructor != nullptr || arguments.empty())) {
        HostVariable& made = variables_.emplace_back(*std::move(shape));
        std::vector<Step> steps;
        Frame inner{.self = &made, .depth = frame_.depth + 1};
        if (constructor != nullptr) inner.locals = pass(*constructor, arguments, steps);
        const Frame outer = std::exchange(frame_, inner);
        start_members(*record, constructor, steps);
        if (constructor != nullptr) steps.push_back(block(constructor->body));
        frame_ = outer;
        return outcome(std::move(steps), made);
    }
    if (arguments.empty()) return outcome({}, variables_.emplace_back(*std::move(shape)));
    std::vector<Term> numbers = numbers_of(arguments);
    const bool has_constructor =
        record != nullptr && std::ranges::any_of(reading_.outline.members(*record),
                                                 [&](const Item& it) { return it.name == record->name.text; });
    // A library's `vec3(1)` has that number in each component, and braces leave the rest zero.
    const bool repeats =
        numbers.size() == 1 && type.back().text.find("vec") != std::string_view::npos && record == nullptr;
    if (repeats || (numbers.size() < shape->slots.size() && !has_constructor && !type.mentions("glm")))
        numbers.resize(shape->slots.size(), repeats ? numbers[0] : Term{[] { return 0.0; }});
    return gathered(*std::move(shape), std::move(numbers));
}

}  // namespace wf::reader
