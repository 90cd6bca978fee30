#include "reader/kernel/uses.hpp"

#include <set>
#include <vector>

namespace wf::reader {
namespace {

/// Each costs a search of the function's body. Uses past these count as uses of the most general kind.
constexpr std::size_t max_handovers_followed = 64;

/// A name that is the whole of an argument to one of the source's own functions.
struct HandedOn {
    const Token* argument;
    Tokens body;
    Declarator parameter;
};

std::vector<HandedOn> handed_on(const Outline& outline, Tokens body, std::string_view name) {
    std::vector<HandedOn> found;
    for (std::size_t at = 0; at < body.size() && found.size() < max_handovers_followed; ++at) {
        if (body[at + 1] != "(") continue;
        const auto& functions = outline.named(body[at].text);
        if (std::ranges::count(functions, true, &Item::has_body) != 1) continue;
        const Item* function = *std::ranges::find(functions, true, &Item::has_body);
        if (function->kind != Item::Kind::function) continue;
        const auto arguments = body.inside(at + 1).list();
        const auto is_name = [&](Tokens argument) { return argument.size() == 1 && argument[0] == name; };
        const auto index = static_cast<std::size_t>(std::ranges::find_if(arguments, is_name) - arguments.begin());
        if (index == arguments.size()) continue;
        const auto parameters = function->parameter_list();
        if (index >= parameters.size()) break;
        found.push_back({arguments[index].begin(), function->body, parameters[index]});
    }
    return found;
}

/// Whether every mention of the pointer, other than the harmless ones, reads through it.
bool only_reads(Tokens body, std::string_view name, const std::set<const Token*>& harmless = {}) {
    bool mentioned = false;
    for (std::size_t at = 0; at < body.size(); ++at) {
        if (body[at] != name || body[at - 1].is_any({".", "->"})) continue;
        mentioned = true;
        if (harmless.contains(&body[at])) continue;
        const bool starred =
            body[at - 1] == "*" && body[at - 2].is_any({"=", "*", "+", "-", "/", "<", ">=", "%", "("}) &&
            body[body[at + 1] == ")" ? at + 2 : at + 1].is_any({";", ",", "+", "-", "*", "/", "&&", "||", ")"});
        if (!body[at + 1].is_any({"[", "->"}) && !starred) return false;
        if (body[at - 1].is_any({"&", "++", "--"}) || (body[at - 3] == "&" && body[at - 1] != "[") ||
            (body[at - 1] == "(" && body[at - 2] == "&" && body[at - 3].is_any({"(", ",", "="})))
            return false;
        std::size_t next = at + 1;
        while (body[next].is_any({"[", ".", "->"})) next = body[next] == "[" ? body.after(next) : next + 2;
        const Token& after = body[next];
        const bool compares = after.is_any({"==", "!=", "<=", ">="});
        if (after.is_any({"++", "--", "("}) || (after.text.ends_with('=') && !compares)) return false;
    }
    // A kernel that is yet to be written has its output all the same.
    return mentioned;
}

}  // namespace

bool is_used(const Outline& outline, Tokens body, std::string_view name) {
    const auto ignored = std::ranges::count_if(
        handed_on(outline, body, name), [](const HandedOn& it) { return !it.body.mentions(it.parameter.name.text); });
    return std::count(body.begin(), body.end(), name) > ignored;
}

bool scales_by(Tokens body, std::string_view name) {
    for (std::size_t at = 0; at < body.size(); ++at) {
        if (body[at] == name && (body[at - 1].is_any({"*", "/", "%"}) || body[at + 1] == "*")) return true;
    }
    return false;
}

bool may_write(const Outline& outline, Tokens body, std::string_view name) {
    std::set<const Token*> harmless;
    for (const HandedOn& use : handed_on(outline, body, name)) {
        if (use.parameter.is_const() || only_reads(use.body, use.parameter.name.text)) harmless.insert(use.argument);
    }
    for (std::size_t at = 0; at < body.size(); ++at) {
        if (body[at] != "surf2Dread") continue;
        for (const Tokens argument : body.inside(body.after_angles(at + 1)).list()) harmless.insert(argument.begin());
    }
    return !only_reads(body, name, harmless);
}

}  // namespace wf::reader
