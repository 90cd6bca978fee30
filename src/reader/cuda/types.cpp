#include "reader/cuda/types.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <optional>
#include <set>

#include "reader/cuda/type_declarations.hpp"
#include "reader/cuda/type_probe.hpp"

namespace wf::reader {
namespace {

constexpr std::size_t max_batch = 256;
// One reading may spend this much, counted in bytes of probes, so that an absurd source cannot keep it busy.
constexpr std::size_t max_probe_work = 20'000'000;
constexpr std::size_t work_of_a_compile = 100'000;

/// Words that belong to the variable rather than to its layout.
bool is_specifier(const Token& token) {
    return token.is_any({"const", "volatile", "constexpr", "static", "extern", "inline", "register", "__constant__",
                         "__device__", "__shared__", "__managed__", "__grid_constant__", "__restrict__", "__restrict"});
}

/// A template's argument as it can stand in for the parameter: `(2 + 1)`, but `float*`.
std::string bracketed_if_value(const std::string& argument) {
    const std::vector<Token> tokens = tokenize(argument);
    const bool has_number = std::ranges::count(tokens, Token::Kind::number, &Token::kind) > 0;
    const bool has_operator = std::ranges::count(tokens, Token::Kind::symbol, &Token::kind) > 0;
    return has_number && has_operator && !Tokens(tokens).mentions("<") && !Tokens(tokens).mentions("[")
               ? fmt::format("({})", argument)
               : argument;
}

/// The operand of a `sizeof`, whose stars are among its words.
Declarator without_name(Tokens words) {
    Declarator declarator{.type = words};
    for (; declarator.type.back() == "*"; ++declarator.pointers)
        declarator.type = declarator.type.slice(0, declarator.type.size() - 1);
    return declarator;
}

}  // namespace

Type Types::of(Tokens words) { return of(without_name(words)); }

Type Types::of(const Declarator& declarator) {
    const Name name = name_of(declarator);
    auto found = known_.find(name);
    if (found == known_.end()) found = known_.emplace(name, ask_compiler(name)).first;
    Type type = found->second;
    type.is_const = type.is_const || (type.pointers == 0 && declarator.type.find("const") < declarator.type.size());
    type.pointers += declarator.pointers;
    return type;
}

Type Types::of_member(const Declarator& declarator, const std::string& path) {
    Name name = name_of(declarator);
    // The sum turns an array's element from a reference into a plain pointer.
    name.second = fmt::format("decltype ( ( * static_cast < {} * > ( nullptr ) ) {} + 0 )", name.second, path);
    auto found = known_.find(name);
    if (found == known_.end()) found = known_.emplace(name, ask_compiler(name)).first;
    return found->second;
}

Types::Name Types::name_of(const Declarator& declarator) const {
    const Tokens words = declarator.type;
    const Item* item = outline_.around(words.begin());
    std::string text;
    const auto append = [&](Tokens tokens) {
        for (const Token& token : tokens) {
            const auto alias = aliases.find(token.text);
            text.append(text.empty() ? "" : " ");
            text.append(alias == aliases.end() ? std::string(token.text) : bracketed_if_value(alias->second));
        }
    };
    if (item != nullptr && item->kind == Item::Kind::type && words.mentions("{") && !item->name.text.empty()) {
        text = item->name.text;
    } else {
        for (std::size_t at = 0, next = 0; at < words.size(); at = next) {
            next = std::max(words.after(at), words.after_angles(at));
            // Here an alignment is that of one variable. After `struct` it is the type's.
            if (words[at].is_any({"__align__", "alignas"}) && !words[at - 1].is_any({"struct", "union", "class"})) {
                next = words.after(at + 1);
            } else if (!is_specifier(words[at])) {
                append(words.slice(at, next));
            }
        }
    }
    if (declarator.pointers == 0) {
        for (const Tokens extent : declarator.extents) {
            text += " [";
            append(extent);
            text += " ]";
        }
    }
    return {item == nullptr ? "" : item->scope, text};
}

/// What a reading of the source will ask for, so that one compile can answer it all.
std::vector<Types::Name> Types::likely_names() const {
    std::set<Name> names;
    for (const Item& item : outline_.items()) {
        if (item.is_kernel && item.has_body) {
            const auto is_unbound = [&](const Token& token) {
                return token.is_name() && item.template_parameters.mentions(token.text) && !is_type_word(token) &&
                       !aliases.contains(token.text);
            };
            for (Declarator& parameter : item.parameter_list()) {
                parameter.extents.clear();
                if (std::ranges::none_of(parameter.type, is_unbound)) names.insert(name_of(parameter));
            }
        } else if (item.on_device && !item.is_constant && item.tokens.mentions("__constant__")) {
            for (const Declarator& declarator : item.declarators) {
                if (std::ranges::none_of(declarator.extents, &Tokens::empty)) names.insert(name_of(declarator));
            }
        }
    }
    // The operand may as well be a variable, which would make the batch fail.
    const auto names_type = [&](const Token& token) {
        return is_type_word(token) || std::ranges::count(outline_.named(token.text), Item::Kind::type, &Item::kind) > 0;
    };
    const Tokens all = code_.tokens();
    for (std::size_t at = 0; at < all.size(); ++at) {
        if (all[at] == "sizeof" && all[at + 1] == "(" && std::ranges::all_of(all.inside(at + 1), names_type))
            names.insert(name_of({.type = all.inside(at + 1)}));
    }
    std::erase_if(names, [&](const Name& name) { return name.second.empty() || known_.contains(name); });
    return {names.begin(), names.end()};
}

Type Types::ask_compiler(const Name& name) {
    if (name.second.empty() || spent_ > max_probe_work) return {};
    const auto probe_for = [&](const Name& it) {
        TypeProbe probe = make_type_probe(code_, outline_, constants, it.first, it.second);
        spent_ += probe.text().size();
        return probe;
    };
    const TypeProbe wanted = probe_for(name);
    if (wanted.names_handle) return {};
    if (std::optional<Type> type = remembered_type(wanted)) return *type;

    spent_ += work_of_a_compile + code_.tokens().size();
    std::vector<TypeProbe> others;
    for (const Name& other : likely_names()) {
        if (others.size() == max_batch || spent_ > max_probe_work / 2) break;
        if (other == name) continue;
        if (TypeProbe probe = probe_for(other); !probe.names_handle && !remembered_type(probe))
            others.push_back(std::move(probe));
    }
    return compile_type(wanted, std::move(others));
}

}  // namespace wf::reader
