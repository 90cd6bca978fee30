#include <algorithm>

#include "reader/cuda/values.hpp"

// What the host keeps in the members of its classes. Objects are not told apart, and the order in which methods run is
// not known. So a member has a value only if its class has one object, and all that sets it agrees.

namespace wf::reader {
namespace {

/// A class with more is a small value such as a vector, and one object says nothing of the next.
constexpr std::size_t most_objects_guessed_from = 3;

/// How many members may be looked up, one for the sake of another.
constexpr std::size_t deepest_member = 3;

const Declarator* declared_member(const Outline& outline, const Item& type, std::string_view name) {
    for (const Item& member : outline.members(type)) {
        const auto found = std::ranges::find(member.declarators, name, [](const auto& it) { return it.name.text; });
        if (member.kind == Item::Kind::variable && found != member.declarators.end()) return &*found;
    }
    return nullptr;
}

bool is_constructor_of(const Outline& outline, const Item& function, const Item& type) {
    return function.name == type.name.text && outline.owner(function) == &type &&
           *(function.parameters.begin() - 3) != "~";
}

/// The brackets after the name in a constructor's `: a(1), b{2}`, with what they hold.
Tokens listed_initializer(const Item& constructor, std::string_view name) {
    const Tokens rest(std::span(constructor.parameters.end(), constructor.body.begin() - 1));
    for (const Tokens entry : rest.slice(rest.find(":") + 1).list()) {
        if (entry[0] == name) return entry.slice(1);
    }
    return {};
}

bool is_real_type(const Declarator& declarator) {
    return declarator.type.mentions("float") || declarator.type.mentions("double");
}

}  // namespace

const Item* Values::class_of(std::string_view object) {
    if (const auto known = classes_of_objects_.find(object); known != classes_of_objects_.end()) return known->second;
    if (!afford(all_.size())) return nullptr;
    std::set<const Item*> types;
    for (std::size_t at = 0; at < all_.size(); ++at) {
        if (all_[at] != object) continue;
        std::size_t word = at - 1;
        while (all_[word].is_any({"*", "&", ">", "const"})) --word;
        for (const Item* type : outline_.named(all_[word].text)) {
            if (!outline_.members(*type).empty()) types.insert(type);
        }
    }
    return classes_of_objects_[std::string(object)] = types.size() == 1 ? *types.begin() : nullptr;
}

const Values::Calls& Values::constructions(const Item& type) {
    if (const auto known = constructions_.find(&type); known != constructions_.end()) return known->second;
    Calls& made = constructions_[&type];
    spent_ += all_.size();
    for (std::size_t at = 0; at < all_.size(); ++at) {
        const Item* item = all_[at] == type.name.text ? outline_.around(&all_[at]) : nullptr;
        if (item == nullptr || all_[at - 1] == "extern") continue;
        const Item* function = outline_.function_around(&all_[at]);
        if (function != nullptr ? &all_[at] < function->body.begin() : item->kind == Item::Kind::function) continue;
        // `T(1)`, `T a(1)`, `T a = {1}` or `make_unique<T>(1)`.
        std::size_t open = all_[at + 1].is_name() || all_[at + 1] == ">" ? at + 2 : at + 1;
        if (all_[open] == "=" && all_[open + 1] == "{") ++open;
        if (function == nullptr && item->kind == Item::Kind::type) {
            if (all_[open] != ";" || item == &type) continue;
            // It is a member of another class, whose constructors may give it arguments.
            made.emplace_back();
            for (const Item* other : outline_.functions()) {
                const Tokens given =
                    other->name == item->name.text ? listed_initializer(*other, all_[at + 1].text) : Tokens();
                if (!given.empty()) made.back() = given.inside(0).list();
            }
        } else if (all_[open].is_any({"(", "{", ";", "["})) {
            made.push_back(all_[open].is_any({"(", "{"}) ? all_.inside(open).list() : std::vector<Tokens>());
        }
    }
    return made;
}

/// What the member holds once a constructor has run, for each that the source uses.
std::vector<Expression> Values::first_values(const Path& path, const Item& type, const Declarator& declarator) {
    const Calls& made = constructions(type);
    const auto value_of = [&](Tokens initializer, bool constructed) {
        Declarator given = declarator;
        given.initializer = initializer;
        given.constructed = constructed;
        return component(initial(given), path);
    };
    std::vector<Expression> values;
    bool has_constructor = false;
    for (const Item* function : outline_.functions()) {
        if (!is_constructor_of(outline_, *function, type)) continue;
        has_constructor = true;
        const auto uses_it = [&](const auto& arguments) { return function->accepts(arguments.size()); };
        if (!made.empty() && std::ranges::none_of(made, uses_it)) continue;
        const Tokens listed = listed_initializer(*function, path[0]);
        if (const auto assigned = assignments_in(path, *function, true); !assigned.empty()) {
            values.push_back(assigned.back());
        } else if (!listed.empty()) {
            values.push_back(value_of(listed, true));
        } else if (!declarator.initializer.empty()) {
            values.push_back(value_of(declarator.initializer, declarator.constructed));
        }
    }
    if (has_constructor) return values;
    // A list in braces takes the place of the defaults.
    if (std::ranges::any_of(made, [](const auto& arguments) { return !arguments.empty(); })) return {Expression{}};
    if (!declarator.initializer.empty()) values.push_back(value_of(declarator.initializer, declarator.constructed));
    return values;
}

/// What the function assigns to the member, with an unknown value wherever it lets something else fill it.
std::vector<Expression> Values::assignments_in(const Path& path, const Item& function, bool is_method) {
    const Tokens body = function.body;
    std::vector<Expression> values;
    if (!afford(body.size())) return {Expression{}};
    bool hidden = !is_method || function.parameters.mentions(path[0]);
    for (std::size_t at = 0; at < body.size(); ++at) {
        if (body[at] != path[0]) continue;
        const bool qualified = body[at - 1].is_any({".", "->"});
        hidden = hidden || is_type_word(body[at - 1]);
        if (qualified ? !is_method && body[at - 2] == "this" : hidden) continue;
        const Item* other = qualified && body[at - 2] != "this" ? class_of(body[at - 2].text) : nullptr;
        if (other != nullptr && declared_member(outline_, *other, path[0]) != open_members_.back()) continue;
        const std::size_t start = qualified ? at - 2 : at;
        const bool whole = body[at + 1] == "=";
        if (whole || (path.size() == 2 && body[at + 2] == path[1] && body[at + 3] == "=")) {
            Expression value = assigned_at(path, body, at);
            values.push_back(path.size() == 1 ? converted(std::move(value), open_members_.back()->type.back()) : value);
        } else if (body[start - 1] == ">>" || (body[start - 1] == "&" && body[start - 2].is_any({"(", ","})) ||
                   (!qualified && is_passed_by_reference(body, at))) {
            values.emplace_back();
        }
    }
    return values;
}

/// What any other function may assign to it.
std::vector<Expression> Values::later_values(const Path& path, const Item& type) {
    const bool is_whole_program = std::ranges::any_of(outline_.named("main"), &Item::has_body);
    std::vector<Expression> values;
    for (const Item* function : outline_.functions()) {
        if (function->on_device || !function->body.mentions(path[0]) || is_constructor_of(outline_, *function, type))
            continue;
        const bool is_method = outline_.owner(*function) == &type;
        if (is_method && is_whole_program && calls_of(function->name.text).empty()) continue;
        std::ranges::move(assignments_in(path, *function, is_method), std::back_inserter(values));
        // Nothing can make the member certain any more.
        if (!std::ranges::all_of(values, &Expression::known)) break;
    }
    return values;
}

Expression Values::member(const Path& path, const Item& type) {
    const Declarator* declarator = declared_member(outline_, type, path[0]);
    if (declarator == nullptr || declarator->pointers > 0 || std::ranges::count(open_members_, declarator) > 0)
        return {};
    const std::size_t objects = constructions(type).size();
    if (objects > (stand_in ? most_objects_guessed_from : 1) || open_members_.size() == deepest_member) return {};
    if (open_members_.empty()) spent_before_member_ = spent_;
    open_members_.push_back(declarator);
    std::vector<Expression> values = first_values(path, type, *declarator);
    // A count of zero only says that there is nothing yet, or nothing any more.
    const auto is_placeholder = [&](const Expression& it) { return !is_real_type(*declarator) && evaluate(it) == 0.0; };
    // For a guess, the first value will do.
    if (!stand_in || values.empty() || !values[0].known() || is_placeholder(values[0]))
        std::ranges::move(later_values(path, type), std::back_inserter(values));
    open_members_.pop_back();
    if (!std::ranges::all_of(values, is_placeholder)) std::erase_if(values, is_placeholder);
    const auto first = std::ranges::find_if(values, &Expression::known);
    if (first == values.end()) return {};
    const auto agrees = [&](const Expression& it) { return it.known() && evaluate_all(it) == evaluate_all(*first); };
    return stand_in || std::ranges::all_of(values, agrees) ? *first : Expression{};
}

Expression Values::from_getter(std::string_view name) {
    const std::size_t dot = name.rfind('.');
    const std::string_view object = name.substr(0, dot).substr(name.substr(0, dot).rfind('.') + 1);
    const bool is_own = dot == std::string_view::npos || object == "this";
    const Item* type = is_own ? nullptr : class_of(object);
    if ((!is_own && type == nullptr) || !afford(outline_.functions().size())) return {};
    const Item* getter = nullptr;
    for (const Item* function : outline_.functions()) {
        if (function->name != name.substr(dot + 1) || !function->accepts(0)) continue;
        const Item* owner = outline_.owner(*function);
        if (owner == nullptr || (!is_own && owner != type)) continue;
        if (getter != nullptr) return {};
        getter = function;
    }
    return getter != nullptr && getter->body[0] == "return" ? of(right_side(getter->body, 1)) : Expression{};
}

}  // namespace wf::reader
