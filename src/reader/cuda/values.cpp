#include "reader/cuda/values.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <utility>

#include "core/text.hpp"

namespace wf::reader {
namespace {

constexpr std::size_t max_tokens_searched = 30'000'000;
/// Methods that hand a value round and round must leave the work for the other names.
constexpr std::size_t max_tokens_for_a_member = 500'000;

/// Whether it is arithmetic on a struct, which only the struct's own operators could work out.
bool operates_on_list(const Expression& value) {
    return value.kind != Expression::Kind::list && std::ranges::any_of(value.operands, [](const Expression& part) {
               return part.kind == Expression::Kind::list || operates_on_list(part);
           });
}

/// The tokens that spell the path there, if they do.
Tokens path_at(const std::vector<std::string_view>& path, Tokens tokens, std::size_t at) {
    for (std::size_t part = 1; part < path.size(); ++part) {
        if (!tokens[at + 2 * part - 1].is_any({".", "->"}) || tokens[at + 2 * part] != path[part]) return {};
    }
    return tokens.slice(at, at + 2 * path.size() - 1);
}

/// Whether the token is in a statement of the form `stream >> a >> b;`, for any stream but the keyboard.
bool reads_file_at(Tokens tokens, std::size_t at) {
    while (tokens[at - 1] == ">>" && tokens[at - 2].is_name()) at -= 2;
    return tokens[at] != "cin" && tokens[at - 1].is_any({";", "{", "}"});
}

/// Whether the name means, at that place, a parameter or a number that the function itself declares.
bool has_own_variable(const Item& function, std::string_view name, const Token* place) {
    const Tokens body = function.body;
    for (std::size_t at = 0; at < body.size() && &body[at] < place;) {
        if (body[at] == name && is_type_word(body[at - 1])) return true;
        // What is declared in brackets that have closed is gone.
        at = body.begin() + body.after(at) <= place ? body.after(at) : at + 1;
    }
    return std::ranges::any_of(function.parameter_list(), [&](const Declarator& it) { return it.name == name; });
}

/// Whether the token is in a struct, and outside its functions.
bool declares_member(const Item* item, const Token& name) {
    if (item == nullptr || item->kind != Item::Kind::type) return false;
    std::size_t at = 0;
    while (at < item->body.size() && &item->body[at] < &name) at = item->body.after(at);
    return &item->body[at] == &name;
}

/// The names that host code assigns twice, steps, or hands out the address of. Scopes are ignored, so some never
/// change.
std::set<std::string_view> find_changing_names(const Outline& outline, bool counts_steps) {
    std::set<std::string_view> assigned;
    std::set<std::string_view> changing;
    for (const Item& item : outline.items()) {
        const Tokens tokens = item.on_device ? Tokens() : item.tokens;
        for (std::size_t at = 0; at < tokens.size(); ++at) {
            if (!tokens[at].is_name()) continue;
            const Token& next = tokens[at + 1];
            const bool set_again = next == "=" && !assigned.insert(tokens[at].text).second;
            const bool stepped = next.is_any({"++", "--", "+=", "-=", "*=", "/=", "%=", "^=", "|=", "&="}) ||
                                 tokens[at - 1].is_any({"++", "--"});
            const bool handed_out = tokens[at - 1].is_any({"&", ">>"});
            // A member that is set changes its struct too.
            const bool member_set = next.is_any({".", "->"}) && tokens[at + 3].is_any({"=", "+=", "-="}) &&
                                    tokens[at + 2].is_any({"x", "y", "z", "w"});
            if (set_again || (stepped && counts_steps) || handed_out || member_set) changing.insert(tokens[at].text);
        }
    }
    return changing;
}

}  // namespace

Tokens right_side(Tokens tokens, std::size_t from) {
    while (tokens[from].is_name() && tokens[from + 1] == "=") from += 2;
    std::size_t end = from;
    while (end < tokens.size() && !tokens[end].is_any({",", ";", ")", "}"})) end = tokens.after(end);
    return end < tokens.size() ? tokens.slice(from, end) : Tokens();
}

std::string only_variable(const Expression& value) {
    if (value.is("int") || value.is("float") || (value.kind == Expression::Kind::list && value.operands.size() == 1))
        return only_variable(value.operands[0]);
    return value.kind == Expression::Kind::variable ? value.text : "";
}

Values::Values(const Code& code, const Outline& outline)
    : all_(code.tokens()),
      outline_(outline),
      types_(code, outline),
      changing_names_(find_changing_names(outline, true)),
      replaced_names_(find_changing_names(outline, false)) {}

Expression Values::component(Expression value, const Path& path) {
    if (path.size() == 1 || !value.known()) return value;
    const auto index = path.size() == 2 && path[1].size() == 1 ? std::string_view("xyzw").find(path[1]) : SIZE_MAX;
    if (index == SIZE_MAX || operates_on_list(value)) return {};
    if (value.kind != Expression::Kind::list) return index == 0 ? value : Expression::number(1);
    return index < value.operands.size() ? value.operands[index] : Expression::number(1);
}

Expression Values::converted(Expression value, const Token& type) {
    if (value.kind == Expression::Kind::list && value.operands.size() == 1) value = Expression(value.operands[0]);
    if (!value.known() || value.kind == Expression::Kind::list) return value;
    if (type.is_any({"float", "double"}) && value.integer) return Expression::operation("float", {std::move(value)});
    if (type.is_any({"int", "unsigned", "long", "size_t"}) && !value.integer) {
        return Expression::operation("int", {std::move(value)});
    }
    return value;
}

bool Values::afford(std::size_t tokens) {
    spent_ += tokens;
    return spent_ <= max_tokens_searched &&
           (open_members_.empty() || spent_ - spent_before_member_ <= max_tokens_for_a_member);
}

Expression Values::of(Tokens expression) {
    if (depth_ >= max_lookup_depth) return {};
    const Names names{
        .value = [&](const std::string& path) { return named(path, expression.begin()); },
        .call = [&](std::string_view name, const std::vector<Expression>& arguments) { return call(name, arguments); },
        .size_of = [&](Tokens words) { return size_of(words); }};
    ++depth_;
    Expression result = parse_expression(expression, names);
    --depth_;
    return result;
}

Expression Values::with_open_names(const std::function<Expression()>& read) {
    const auto before = std::exchange(stand_in, [](const std::string& path) { return Expression::variable(path); });
    Expression value = read();
    stand_in = before;
    return value;
}

Expression Values::with_open_names(Tokens expression) {
    return with_open_names([&] { return of(expression); });
}

std::string Values::open_name(Tokens expression) { return only_variable(with_open_names(expression)); }

Expression Values::initial(const Declarator& declarator) {
    if (!declarator.constructed) return converted(of(declarator.initializer), declarator.type.back());
    std::vector<Expression> parts;
    for (const Tokens part : declarator.initializer.inside(0).list()) parts.push_back(of(part));
    return converted(Expression::list(std::move(parts)), declarator.type.back());
}

Expression Values::named(const std::string& path, const Token* at) {
    if (depth_ >= max_lookup_depth || !afford(lookup_cost)) return {};
    for (const std::string_view part : split(path, ".")) {
        // A component shares its name with every loop's `x`.
        if (part.size() > 1 || part.data() == path.data()) changing_names_met_ += changing_names_.count(part);
    }
    const auto found = bound.find(path);
    Expression value = found != bound.end() ? found->second : look_up(path, at);
    if (!value.known() && stand_in) value = stand_in(path);
    if (value.label.empty() || value.kind != Expression::Kind::number) value.label = path;
    return value;
}

Expression Values::look_up(const std::string& path, const Token* at) {
    if (path == "argc") return Expression::number(1);
    Path parts = split(path, ".");
    const bool of_this = parts[0] == "this" && parts.size() > 1;
    if (of_this) parts.erase(parts.begin());
    if (const auto whole = bound.find(std::string(parts[0])); whole != bound.end())
        return component(whole->second, parts);
    const Item* function = outline_.function_around(at);
    Expression value;
    if (function != nullptr && !of_this) {
        if (at > function->body.begin()) value = assigned_before(parts, std::span(function->body.begin(), at));
        if (!value.known()) value = passed_in(parts, *function);
        if (value.known()) return value;
        // The function's own variable hides whatever else has its name, which is then no more than a guess at it.
        if (!stand_in && has_own_variable(*function, path, at)) return {};
    }
    if (const Item* type = function == nullptr ? nullptr : outline_.owner(*function)) value = member(parts, *type);
    if (!value.known()) value = global(parts);
    if (value.known() || !afford(all_.size())) return value;
    if (const Item* type = parts.size() > 1 ? class_of(parts[0]) : nullptr)
        value = member({parts.begin() + 1, parts.end()}, *type);
    if (value.known()) return value;

    // A global or a member is often set in one function and used in another.
    if (parts.size() == 1 && outline_.named(path).empty()) return {};
    const bool distinctive = parts.size() == 1 || parts.back().size() > 1;
    Tokens member_default;
    bool overridden = false;
    for (std::size_t index = 0; index < all_.size() && !value.known(); ++index) {
        if (all_[index] != parts.back() || all_[index + 1] != "=") continue;
        if (parts.size() > 1 && declares_member(outline_.around(&all_[index]), all_[index])) {
            member_default = right_side(all_, index + 2);
        } else if (distinctive && !all_[index - 1].is_name()) {
            value = of(right_side(all_, index + 2));
            // What the host sets, it does not leave at its default.
            if (!value.known() && all_[index - 1].is_any({".", "->"})) overridden = true;
        }
    }
    return value.known() || overridden ? value : of(member_default);
}

Expression Values::assigned_before(const Path& path, Tokens before) {
    if (!afford(before.size())) return {};
    int closed_blocks = 0;
    bool handed_out = false;
    for (std::size_t at = before.size(); at-- > 0;) {
        if (before[at] == "}") ++closed_blocks;
        if (before[at] == "{" && closed_blocks > 0) --closed_blocks;
        if (before[at] != path[0] || before[at - 1].is_any({".", "->"})) continue;
        if (before[at - 1] == "&" && before[at - 2] == "," && before[at + 1] == "," && path.size() == 1) {
            if (Expression row = pitch(path[0]); row.known()) return row;
        }
        // A variable that is read from a file keeps nothing of its first value.
        if (before[at - 1] == ">>" && path.size() == 1 && before[at + 1].is_any({">>", ";"}) &&
            reads_file_at(before, at))
            return {};
        if (closed_blocks == 0 && path.size() == 1) {
            if (Expression set = set_by_callee(before, at); evaluate(set).value_or(0) != 0) return set;
        }
        handed_out = handed_out || before[at - 1].is_any({"&", ">>"}) || is_passed_by_reference(before, at);
        // Nor is a sum still 0 after a loop has added to it.
        handed_out = handed_out || (path.size() == 1 && before[at + 1] == "+=");
        std::size_t lead = at - (before[at - 1].is_any({"++", "--"}) ? 2 : 1);
        if (closed_blocks > 1 || (closed_blocks == 1 && !before[lead].is_any({"{", ";"}))) continue;
        if (closed_blocks == 1) lead = opening_around(before, at) - 1;
        Expression value;

        if (before[lead].is_any({")", "else"})) {
            value = assigned_if(path, before, at, lead);
        } else if (closed_blocks == 0) {
            value = assigned_at(path, before, at);
            handed_out = handed_out || (!value.known() && path.size() == 1 && before[at + 1] == "=");
        }
        // `int width = 0; load(&width);` says nothing of the width.
        if (value.known()) return handed_out && evaluate(value) == 0.0 ? Expression{} : value;
    }
    return {};
}

/// The value after a statement that follows `if (...)` or `else`; unknown if the condition is.
Expression Values::assigned_if(const Path& path, Tokens tokens, std::size_t at, std::size_t guard_end) {
    Expression value = assigned_at(path, tokens, at);
    if (!value.known()) return {};
    const bool otherwise = tokens[guard_end] == "else";
    std::size_t test = guard_end;
    while (test > 0 && tokens[test] != "if") --test;
    if (tokens[test] != "if" || (!otherwise && tokens.after(test + 1) != guard_end + 1)) return {};
    const Expression condition = of(tokens.inside(test + 1));
    if (!condition.known() || tokens[test - 1] == "else") return {};
    // `if (a) n = 1; else n = 2;` has no value before it.
    ++depth_;
    const Expression earlier = named(fmt::format("{}", fmt::join(path, ".")), &tokens[at]);
    --depth_;
    if (!earlier.known() || (earlier.operands.empty() && to_string(earlier) == to_string(value))) return value;
    return Expression::operation("?", {condition, otherwise ? earlier : value, otherwise ? value : earlier});
}

/// The value after a statement such as `blocks++;` or `grid.x += 1;`.
Expression Values::adjusted_at(const Path& path, Tokens tokens, std::size_t at) {
    const Tokens name = path_at(path, tokens, at);
    // A plain number stands for a `dim3` too.
    if (name.empty()) return component(adjusted_at({path[0]}, tokens, at), path);
    std::size_t end = at + name.size();
    const Token& change = tokens[at - 1].is_any({"++", "--"}) ? tokens[at - 1] : tokens[end++];
    if (!change.is_any({"++", "--", "+=", "-=", "*=", "/="})) return {};
    const Tokens amount = right_side(tokens, end);
    // The step of a `for` loop comes after the first launch.
    if (tokens[end + amount.size()] != ";") return {};
    return Expression::operation(change.text.substr(0, 1),
                                 {of(name), amount.empty() ? Expression::number(1) : of(amount)});
}

Expression Values::assigned_at(const Path& path, Tokens tokens, std::size_t at) {
    if (Expression adjusted = adjusted_at(path, tokens, at); adjusted.known()) return adjusted;
    if (const std::size_t next = at + path_at(path, tokens, at).size(); next > at + 1)
        return tokens[next] == "=" ? of(right_side(tokens, next + 1)) : Expression{};

    Declarator declarator{.type = tokens.slice(at - 1, at), .constructed = tokens[at + 1].is_any({"(", "{"})};
    if (tokens[at + 1] == "=") {
        declarator.initializer = right_side(tokens, at + 2);
    } else if (declarator.constructed && tokens.after(at + 1) <= tokens.size()) {
        declarator.initializer = tokens.slice(at + 1, tokens.after(at + 1));
    } else {
        return tokens[at - 1] == "dim3" ? component(Expression::number(1), path) : Expression{};
    }
    return component(initial(declarator), path);
}

Expression Values::global(const Path& path) {
    for (const Item* item : outline_.named(path[0])) {
        if (item->kind == Item::Kind::type && item->tokens.find("enum") < item->tokens.size()) {
            return enumerator(*item, path[0]);
        }
        for (const Declarator& declarator : item->declarators) {
            if (declarator.name != path[0] || declarator.initializer.empty()) continue;
            Expression value = component(initial(declarator), path);
            // `int width = 0;` is only a place for a later assignment, if there is one.
            const bool stays = item->is_constant || item->on_device || !replaced_names_.contains(path.back());
            if (stays || evaluate(value) != 0.0) return value;
        }
    }
    return {};
}

Expression Values::enumerator(const Item& enumeration, std::string_view name) {
    if (!afford(enumeration.body.size())) return {};
    Tokens base;
    double steps = -1;
    for (const Tokens entry : enumeration.body.list()) {
        ++steps;
        if (entry[1] == "=") std::tie(base, steps) = std::pair(entry.slice(2), 0.0);
        if (entry[0] != name) continue;
        const auto start = base.empty() ? 0.0 : evaluate(of(base));
        return start ? Expression::number(*start + steps) : Expression{};
    }
    return {};
}

Expression Values::call(std::string_view name, const std::vector<Expression>& arguments) {
    if (const auto found = bound.find(std::string(name)); found != bound.end() && arguments.empty())
        return found->second;
    if (name.ends_with(".size")) return vector_length(name.substr(0, name.rfind('.')));
    if (const std::size_t dot = name.rfind('.'); arguments.empty()) {
        Expression value = from_getter(name);
        if (!value.known() && name.ends_with(".total")) {
            // OpenCV's number of pixels.
            const std::string image(name.substr(0, dot));
            value = Expression::operation("*", {named(image + ".rows", nullptr), named(image + ".cols", nullptr)});
        }
        if (!value.known() && dot != std::string_view::npos && stand_in) value = stand_in(std::string(name));
        if (value.known()) return value;
    }
    for (const Item* function : outline_.named(name)) {
        // A constructor usually takes the members in their order.
        if (function->kind == Item::Kind::type && function->has_body) return Expression::list(arguments);
        const auto parameters = function->parameter_list();
        if (function->body[0] != "return" || parameters.size() != arguments.size() || !afford(lookup_cost)) continue;
        const auto outer = bound;
        for (std::size_t index = 0; index < arguments.size(); ++index) {
            bound[std::string(parameters[index].name.text)] =
                converted(arguments[index], parameters[index].type.back());
        }
        Expression value = of(right_side(function->body, 1));
        bound = outer;
        if (value.known()) return value;
    }
    // Courses keep their rounding-up division in a header, which may be missing.
    std::string plain = lowercase(name);
    std::erase(plain, '_');
    const Token word{.text = plain};
    if (arguments.size() != 2 || !word.is_any({"divup", "idivup", "cdiv", "ceildiv", "divceil", "divroundup"}))
        return {};
    const auto sum = Expression::operation("+", {arguments[0], arguments[1]});
    return Expression::operation("/", {Expression::operation("-", {sum, Expression::number(1)}), arguments[1]});
}

}  // namespace wf::reader
