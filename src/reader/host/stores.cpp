#include "reader/host/stores.hpp"

#include <algorithm>

#include "reader/cuda/values.hpp"

namespace wf::reader {
namespace {

constexpr int deepest_store = 3;

bool is_harmless_call(const Token& function) {
    return function.text.starts_with("cuda") ||
           function.is_any({"sizeof", "free", "if", "assert", "printf", "fprintf", "fwrite", "while", "for"});
}

bool assigns(const Token& symbol) {
    return (symbol.text.ends_with('=') && !symbol.is_any({"==", "!=", "<=", ">="})) || symbol.is_any({"++", "--"});
}

/// Whether the name there is followed by members or subscripts, and the part that they pick is changed.
bool changes_part(Tokens code, std::size_t at) {
    if (!code[at + 1].is_any({"[", ".", "->"}) || (code[at - 1].is_name() && code[at - 1] != "else")) return false;
    std::size_t next = at + 1;
    while (code[next].is_any({"[", ".", "->"})) {
        next = code[next] == "[" ? code.after(next) : next + 2;
        // These pick an element, as a subscript does.
        const std::size_t open = code[next - 1] == "at" ? code.after_angles(next) : next;
        if (code[next - 1].is_any({"at", "back", "front"}) && code[open] == "(") next = code.after(open);
    }
    if (assigns(code[next]) || code[at - 1].is_any({">>", "++", "--"})) return true;
    return code[next] == "(" &&
           !code[next - 1].is_any({"size", "data", "resize", "reserve", "empty", "clone", "total", "channels", "type"});
}

/// As in `(a)[i] = 1` or `(*a).x += 1`.
bool changes_bracketed(Tokens code, std::size_t at) {
    const std::size_t open = code[at - 1] == "*" ? at - 2 : at - 1;
    if (code[open] != "(" || code[at + 1] != ")" || (code[open - 1].is_name() && code[open - 1] != "else"))
        return false;
    std::size_t next = at + 2;
    while (code[next].is_any({"[", ".", "->"})) next = code[next] == "[" ? code.after(next) : next + 2;
    return assigns(code[next]) || (next > at + 2 && code[next] == "(");
}

/// As in `*a = 1`, `*(a + i) = 1`, `*a++ = 1` or `for (auto& cell : a)`.
bool changes_pointee(Tokens code, std::size_t at) {
    return (code[at - 1] == "*" && code[at + 1] == "=" && !code[at - 2].is_name()) ||
           (code[at - 1] == "(" && code[at - 2] == "*" && assigns(code[code.after(at - 1)])) || code[at + 1] == "++" ||
           (code[at - 1] == ":" && code[at - 3] == "&" && code[at - 5] != "const");
}

/// Whether the function takes that argument by a reference through which it can change it.
bool takes_reference(const Outline& outline, std::string_view function, std::size_t index) {
    const auto takes = [&](const Item* item) {
        if (item->name != function || item->kind != Item::Kind::function) return false;
        const auto parameters = item->parameter_list();
        return index < parameters.size() && parameters[index].reference && !parameters[index].is_const();
    };
    return std::ranges::any_of(outline.functions(), takes) || std::ranges::any_of(outline.named(function), takes);
}

bool may_store(const Outline& outline, Tokens code, std::string_view name, bool is_array, int depth);

/// `at` is that of the called function's name.
bool may_store_in_call(const Outline& outline, Tokens code, std::size_t at, std::string_view name, bool is_array,
                       int depth) {
    const auto& functions = outline.named(code[at].text);
    const auto own = std::ranges::find_if(
        functions, [](const Item* it) { return it->has_body && it->kind == Item::Kind::function; });
    const auto arguments = code.inside(at + 1).list();
    for (std::size_t index = 0; index < arguments.size(); ++index) {
        const Tokens argument = arguments[index];
        const bool is_address = argument[0] == "&" && argument[argument[1] == "(" ? 2 : 1] == name;
        if (argument[0] == name && (!is_array || argument[1] == "[") && takes_reference(outline, code[at].text, index))
            return true;
        if (!is_array && is_address) return true;
        // A call whose result is not used does something else, perhaps to a struct or to an array within it.
        if (!is_array && argument[0] == name && index == 0 && code[at - 1].is_any({"", ";", "{", "}"}) &&
            (own == functions.end() || argument.size() > 1))
            return true;
        const bool is_only_read =
            argument[1] == "." && argument[2].is_any({"at", "back", "front", "size", "rows", "cols"});
        const bool is_handed = is_address || (argument[0] == name ? argument[1] != "[" && !is_only_read
                                                                  : array_named_by(argument) == name);
        if (!is_array || !is_handed) continue;
        if (own == functions.end() || depth == deepest_store) return true;
        const auto parameters = (*own)->parameter_list();
        if (index >= parameters.size() ||
            may_store(outline, (*own)->body, parameters[index].name.text, true, depth + 1))
            return true;
    }
    const bool is_global = !outline.named(name).empty();
    return is_global && own != functions.end() && depth == 0 &&
           may_store(outline, (*own)->body, name, is_array, deepest_store);
}

bool may_store(const Outline& outline, Tokens code, std::string_view name, bool is_array, int depth) {
    for (std::size_t at = 0; at < code.size(); ++at) {
        const Token& before = code[at - 1];
        if (code[at].is_name() && code[at + 1] == "(" && !is_harmless_call(code[at]) &&
            may_store_in_call(outline, code, at, name, is_array, depth))
            return true;
        if (code[at] != name || before.is_any({".", "->"})) continue;
        if (changes_part(code, at) || changes_bracketed(code, at)) return true;
        // It gets another name.
        if ((before == "&" && code[at - 2].is_any({"=", ")"})) || (before == "=" && code[at - 3] == "&")) {
            if (!is_harmless_call(code[opening_around(code, at) - 1])) return true;
        }
        if (is_array && (changes_pointee(code, at) || (before == "=" && code[at + 1].is_any({";", "+", ","}))))
            return true;
        const bool is_declared = (before.is_name() && before != "else") || !type_before_list(code, at).empty() ||
                                 (before == "," && code[0].is_name() && code[1].is_name());
        if (!is_array && !is_declared && (assigns(code[at + 1]) || before.is_any({"++", "--", ">>"}))) return true;
    }
    return false;
}

}  // namespace

std::string_view array_named_by(Tokens use) {
    std::size_t at = 0;
    while (at < use.size() && !use[at].is_name()) at = use.after(at);
    const Tokens rest = use.slice(at + 1);
    return rest.empty() || rest[1].is_any({"data", "0"}) ? use[at].text : std::string_view();
}

bool may_fill(const Outline& outline, Tokens code, std::string_view name) {
    return may_store(outline, code, name, true, 0);
}

bool may_assign(const Outline& outline, Tokens code, std::string_view name) {
    return may_store(outline, code, name, false, 0);
}

}  // namespace wf::reader
