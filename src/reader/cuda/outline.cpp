#include "reader/cuda/outline.hpp"

#include <fmt/format.h>

#include <set>

namespace wf::reader {
namespace {

/// Words whose parentheses do not make a function.
bool is_attribute(const Token& token) {
    return token.is_any({"__align__", "alignas", "__attribute__", "__declspec", "__launch_bounds__", "decltype",
                         "__maxnreg__", "__cluster_dims__", "__builtin_align__", "noexcept", "throw"});
}

bool is_qualifier(const Token& token) {
    return token.is_any({"const", "volatile", "__restrict__", "__restrict", "restrict", "__grid_constant__"});
}

/// Where the first declarator starts: at its stars, or else at its name.
std::size_t declarator_start(Tokens tokens) {
    std::size_t last_name = tokens.size();
    bool typed = false;
    for (std::size_t at = 0; at < tokens.size(); at = std::max(tokens.after(at), tokens.after_angles(at))) {
        const Token& token = tokens[at];
        if (token.is_any({"*", "&", "&&"}) || (token == "(" && tokens[at + 1] == "*")) return at;
        if (is_attribute(token) || is_attribute(tokens[at - 1]) || is_qualifier(token)) continue;
        if (token.is_any({"{", ":", "final"}) && last_name == tokens.size() &&
            std::ranges::any_of(tokens.slice(0, at), is_record_word)) {
            std::size_t end = tokens.after(tokens.find("{", at));
            while (is_attribute(tokens[end])) end = tokens.after(end + 1);
            return std::min(end, tokens.size());
        }
        if (token.is_any({"=", "[", "(", "{", ","})) break;
        if (!token.is_name() || is_record_word(token) || tokens[at + 1] == "::") continue;
        const bool specifier = token.text.starts_with("__") && token.text.ends_with("__");
        if (specifier || token.is_any({"static", "extern", "constexpr", "inline", "typedef"})) continue;
        if (typed && !is_type_word(token)) last_name = at;
        typed = true;
    }
    return last_name;
}

Declarator parse_declarator(Tokens type, Tokens tokens) {
    Declarator declarator{.type = type, .name = type.back()};
    declarator.name.text = {};
    std::size_t at = 0;
    for (; tokens[at].is_any({"*", "&", "&&"}) || is_qualifier(tokens[at]); ++at) {
        declarator.pointers += tokens[at] == "*" ? 1 : 0;
        declarator.reference = declarator.reference || tokens[at].text.starts_with('&');
    }
    if (tokens[at] == "(") {
        declarator.name = tokens.inside(at).back();
        ++declarator.pointers;
        return declarator;
    }
    if (tokens[at].is_name()) declarator.name = tokens[at++];
    for (; tokens[at] == "["; at = tokens.after(at)) declarator.extents.push_back(tokens.inside(at));
    declarator.constructed = tokens[at].is_any({"(", "{"});
    if (declarator.constructed) declarator.initializer = tokens.slice(at, tokens.after(at));
    if (tokens[at] == "=") declarator.initializer = tokens.slice(at + 1);
    return declarator;
}

/// Whether parentheses after a name hold parameters, as against the arguments in `dim3 block(16, SIDE)`.
bool holds_parameters(Tokens before, Tokens inside) {
    if (before[before.size() - 2] == "dim3" && !inside.empty()) return is_type_word(inside[0]) || inside[1].is_name();
    const Tokens first = inside.slice(inside[0] == "-" ? 1 : 0);
    return first[0].kind != Token::Kind::number && first[0].kind != Token::Kind::string && first[0] != "*";
}

/// Finds the end of the item that starts `tokens` and, if it is a function, its parts.
Item cut_item(Tokens tokens) {
    Item item;
    std::size_t at = 0;
    while (tokens[at] == "template" && tokens.after_angles(at + 1) > at + 1) {
        const std::size_t end = tokens.after_angles(at + 1);
        item.template_parameters = tokens.slice(at + 2, end - 1);
        at = end;
    }
    bool assigned = tokens[at].is_any({"typedef", "using", "static_assert", "template"});
    std::size_t name = at;
    for (; at < tokens.size() && tokens[at] != ";"; at = tokens.after(at)) {
        const Token& token = tokens[at];
        if (token == "{" && item.kind == Item::Kind::function && !tokens[tokens.after(at)].is_any({",", "{"})) {
            item.body = tokens.inside(at);
            item.has_body = true;
            at += token.reach;
            break;
        }
        // After a forgotten semicolon, the next function must not vanish into an initialiser.
        if (assigned && token.starts_line && tokens[0] != "template" && token.is_any({"__global__", "__device__"})) {
            --at;
            break;
        }
        if (assigned) continue;
        item.is_kernel = item.is_kernel || token == "__global__";
        item.is_constant = item.is_constant || token == "constexpr";
        item.on_device =
            item.on_device || token.is_any({"__global__", "__device__", "__constant__", "__shared__", "__managed__"});
        if (item.kind == Item::Kind::function) continue;
        // In `float (*blend)(float)`, the second parentheses make no function.
        assigned = token == "=" || (token == "(" && tokens[at + 1] == "*" && !is_attribute(tokens[at - 1]));
        if (token == "operator") {
            name = at;
            at = tokens.find("(", at + 2) - 1;
        } else if (token.is_name()) {
            if (tokens[name] != "operator") name = at;
            if (const auto end = tokens.after_angles(at + 1); end > at + 1) at = end - 1;
        } else if (token == "(" && !is_attribute(tokens[name]) &&
                   holds_parameters(tokens.slice(0, at), tokens.inside(at))) {
            item.kind = Item::Kind::function;
            item.name = tokens[name];
            item.parameters = tokens.inside(at);
            const std::size_t colons = name - (tokens[name - 1] == "~" ? 2 : 1);
            item.is_member = tokens[colons] == "::";
            // A member is needed with its class, whose name comes before any template arguments.
            std::size_t owner = colons - 1;
            if (item.is_member && tokens[owner] == ">") {
                while (owner > 0 && tokens[owner + 1] != "<") --owner;
            }
            item.names = {item.name.text};
            if (item.is_member) item.names.push_back(tokens[owner].text);
        }
    }
    item.tokens = tokens.slice(0, at + 1);
    return item;
}

void describe_record(Item& item, Tokens tokens) {
    const auto* word = std::ranges::find_if(tokens, is_record_word);
    const std::size_t open = tokens.find("{");
    const auto start = static_cast<std::size_t>(word - tokens.begin());
    if (start >= open || tokens.find("=") < open) return;
    for (std::size_t at = start + 1; at < open && item.name.text.empty() && tokens[at] != ":"; at = tokens.after(at)) {
        if (tokens[at].is_name() && !is_attribute(tokens[at]) && !is_record_word(tokens[at])) item.name = tokens[at];
    }
    item.has_body = open < tokens.size() && (tokens[open - 1].begin == item.name.begin || item.declarators.empty() ||
                                             !item.declarators[0].constructed);
    if (!item.has_body && !item.declarators.empty()) return;
    item.kind = Item::Kind::type;
    item.body = tokens.inside(open);
    item.names.push_back(item.name.text);
    if (*word != "enum") return;
    for (const Tokens enumerator : item.body.list()) item.names.push_back(enumerator[0].text);
}

void describe_declaration(Item& item) {
    Tokens tokens = item.tokens.slice(0, item.tokens.find(";"));
    if (tokens[0] == "template") tokens = tokens.slice(tokens.after_angles(1));
    if (item.tokens[0] == "template" && item.tokens[1] != "<") return;
    if (tokens[0] == "static_assert" || (tokens[0] == "using" && tokens[1] == "namespace")) return;
    if (tokens[0].is_any({"using", "namespace"})) {
        item.kind = Item::Kind::type;
        item.names = {tokens[2] == "=" ? tokens[1].text : tokens.back().text};
        if (tokens[2] != "=") return;
        item.declarators = parse_declarators(tokens.slice(3));
        for (Declarator& declarator : item.declarators) declarator.name = tokens[1];
        return;
    }
    item.declarators = parse_declarators(tokens);
    std::erase_if(item.declarators, [](const Declarator& declarator) { return declarator.name.text.empty(); });
    item.kind = tokens[0] == "typedef" ? Item::Kind::type : Item::Kind::variable;
    for (const Declarator& declarator : item.declarators) {
        item.names.push_back(declarator.name.text);
        item.is_constant = item.is_constant || (declarator.is_const() && declarator.pointers == 0);
    }
    describe_record(item, tokens);
}

void split_scope(Tokens tokens, const std::string& scope, std::vector<Item>& items) {
    for (std::size_t at = 0; at < tokens.size();) {
        const std::size_t word = at + (tokens[at] == "inline" ? 1 : 0);
        std::size_t open = word + 1;
        if (tokens[word] == "namespace") {
            while (tokens[open].is_name() || tokens[open] == "::") ++open;
        }
        if (tokens[word] == "namespace" && tokens[open] == "{") {
            const std::string name = tokens.slice(word + 1, open).spelling();
            split_scope(tokens.inside(open), name.empty() ? scope : fmt::format("{}{}::", scope, name), items);
            at = tokens.after(open);
        } else if (tokens[at] == "extern" && tokens[at + 1].kind == Token::Kind::string && tokens[at + 2] == "{") {
            split_scope(tokens.inside(at + 2), scope, items);
            at = tokens.after(at + 2);
        } else if (tokens[at].is_any({"public", "private", "protected"}) && tokens[at + 1] == ":") {
            at += 2;
        } else {
            Item item = cut_item(tokens.slice(at));
            if (item.kind != Item::Kind::function) describe_declaration(item);
            item.scope = scope;
            // A kernel is no method, so what comes before its name is a namespace.
            if (item.is_kernel && item.is_member) item.scope += fmt::format("{}::", item.names.back());
            at += item.tokens.size();
            items.push_back(std::move(item));
        }
    }
}

}  // namespace

bool is_record_word(const Token& token) { return token.is_any({"struct", "class", "union", "enum"}); }

bool is_type_word(const Token& token) {
    return token.is_any(
        {"int", "float", "double", "char", "short", "long", "unsigned", "signed", "bool", "void", "auto"});
}

std::vector<Declarator> parse_declarators(Tokens declaration) {
    const std::size_t start = declarator_start(declaration);
    std::vector<Declarator> declarators;
    for (const Tokens part : declaration.slice(start).list()) {
        declarators.push_back(parse_declarator(declaration.slice(0, start), part));
    }
    if (declarators.empty() && !declaration.empty()) declarators.push_back(parse_declarator(declaration, {}));
    return declarators;
}

Tokens type_before_list(Tokens tokens, std::size_t at) {
    constexpr std::size_t furthest = 400;
    if (tokens[at - (tokens[at - 1] == "*" ? 2 : 1)] != ",") return {};
    std::size_t start = at;
    while (start > 0 && at - start < furthest && tokens[start - 1] != ";" && tokens.after(start - 1) <= at) --start;
    if (start > 0 && !tokens[start - 1].is_any({";", "{"})) return {};
    const Tokens declaration = tokens.slice(start, at + 1);
    if (!declaration[0].is_name() || !(declaration[1].is_name() || declaration[1] == "*")) return {};
    return declaration.slice(0, declarator_start(declaration));
}

std::vector<Declarator> Item::parameter_list() const {
    std::vector<Declarator> list;
    if (parameters.size() == 1 && parameters[0] == "void") return list;
    for (const Tokens parameter : parameters.list(Tokens::Angles::enclose)) {
        const auto declared = parse_declarators(parameter);
        list.push_back(declared.empty() ? Declarator{.name = name} : declared.front());
    }
    return list;
}

bool Item::accepts(std::size_t arguments) const {
    const std::vector<Declarator> list = parameter_list();
    return list.size() == arguments || (list.size() > arguments && !list[arguments].initializer.empty());
}

std::vector<Item> split_items(Tokens tokens) {
    std::vector<Item> items;
    split_scope(tokens, "", items);
    return items;
}

Outline::Outline(Tokens tokens, std::size_t own_files) : items_(split_items(tokens)) {
    std::set<std::string_view> own_names;
    const auto is_callers = [&](const Item& item) { return item.tokens[0].file >= own_files; };
    for (const Item& item : items_) {
        if (!is_callers(item)) own_names.insert(item.names.begin(), item.names.end());
    }
    std::erase_if(items_, [&](const Item& item) {
        const bool repeats = std::ranges::any_of(item.names, [&](auto name) { return own_names.contains(name); });
        return is_callers(item) && (item.on_device || (repeats && (item.is_constant || item.kind == Item::Kind::type)));
    });
    for (const Item& item : items_) {
        for (const std::string_view name : item.names) {
            if (!name.empty()) by_name_[name].push_back(&item);
        }
        if (item.kind == Item::Kind::type && item.has_body && item.tokens.find("enum") == item.tokens.size())
            members_[&item] = split_items(item.body);
        if (item.kind == Item::Kind::function && item.has_body) functions_.push_back(&item);
        for (const Item& member : members(item)) {
            if (member.kind == Item::Kind::function && member.has_body) functions_.push_back(&member);
        }
    }
}

const std::vector<Item>& Outline::members(const Item& type) const {
    const auto found = members_.find(&type);
    return found == members_.end() ? no_members_ : found->second;
}

const Item* Outline::function_around(const Token* token) const {
    const auto found = std::ranges::upper_bound(functions_, token, {}, [](const Item* it) { return it->tokens.end(); });
    return found != functions_.end() && (*found)->tokens.begin() <= token ? *found : nullptr;
}

const Item* Outline::owner(const Item& function) const {
    if (const Item* outer = around(function.tokens.begin()); outer != &function) return outer;
    if (!function.is_member) return nullptr;
    const auto& items = named(function.names.back());
    const auto found = std::ranges::find_if(items, [&](const Item* it) { return members_.contains(it); });
    return found == items.end() ? nullptr : *found;
}

const std::vector<const Item*>& Outline::named(std::string_view name) const {
    const auto found = by_name_.find(name);
    return found == by_name_.end() ? none_ : found->second;
}

std::vector<const Item*> Outline::kernels() const {
    std::vector<const Item*> kernels;
    for (const Item& item : items_) {
        if (item.is_kernel && item.kind == Item::Kind::function && item.has_body) kernels.push_back(&item);
    }
    return kernels;
}

const Item* Outline::around(const Token* token) const {
    const auto found = std::ranges::upper_bound(items_, token, {}, [](const Item& item) { return item.tokens.end(); });
    return found != items_.end() && found->tokens.begin() <= token ? &*found : nullptr;
}

}  // namespace wf::reader
