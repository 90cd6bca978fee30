#include "reader/cuda/device_code.hpp"

#include <utility>

namespace wf::reader {
namespace {

bool suits_device(const Item& item) {
    return (item.on_device && !is_host_function(item)) || item.is_constant || item.kind == Item::Kind::type;
}

/// The member functions of a struct that only the host could call. NVRTC refuses them, used or not.
void find_host_members(const Item& item, std::vector<Tokens>& members) {
    if (item.kind != Item::Kind::type) return;
    for (const Item& member : split_items(item.body)) {
        if (is_host_function(member) && item.tokens.find("enum") == item.tokens.size())
            members.push_back(member.tokens);
        find_host_members(member, members);
    }
}

/// The names that an item takes from outside itself, as far as can be told without types.
std::set<std::string_view> names_used_by(const Item& item) {
    std::set<std::string_view> used;
    for (const Tokens part : device_parts(item)) {
        for (std::size_t at = 0; at < part.size(); ++at) {
            if (!part[at].is_name() || part[at - 1].is_any({".", "->"})) continue;
            if (!is_type_word(part[at - 1]) || part[at + 1].is_any({"(", "::"})) used.insert(part[at].text);
        }
    }
    if (item.kind == Item::Kind::function) {
        for (const Declarator& parameter : item.parameter_list()) used.erase(parameter.name.text);
    }
    return used;
}

/// Items that are used without being named: operators and `using namespace`.
bool is_always_needed(const Item& item, const std::set<std::string>& scopes) {
    if (item.name == "operator") return item.on_device && !item.is_member && !is_host_function(item);
    if (item.tokens[0] != "using" || item.tokens[1] != "namespace") return false;
    return item.tokens[2].is_any({"cooperative_groups", "cuda", "nvcuda"}) ||
           scopes.contains(item.tokens.slice(2, item.tokens.size() - 1).spelling() + "::");
}

/// The parentheses of each `(float3){1, 2, 3}`. nvcc takes this from C, but NVRTC needs `float3{1, 2, 3}`.
std::vector<const Token*> compound_literal_brackets(Tokens tokens) {
    std::vector<const Token*> brackets;
    for (std::size_t at = 0; at < tokens.size(); ++at) {
        if (tokens[at] == "(" && tokens[at + 1].is_name() && tokens[at + 2] == ")" && tokens[at + 3] == "{" &&
            tokens[at].macro.empty() && tokens[at - 1].is_any({"=", "return", "(", ",", "?", ":", "{"}) &&
            tokens[at - 2] != "operator")
            brackets.insert(brackets.end(), {&tokens[at], &tokens[at + 2]});
    }
    return brackets;
}

}  // namespace

bool is_host_function(const Item& item) {
    // nvcc lets a `__host__ __device__` function take a stream, as long as no kernel calls it.
    const bool takes_stream = item.tokens.mentions("__host__") &&
                              (item.parameters.mentions("ostream") || item.parameters.mentions("istream"));
    return item.kind == Item::Kind::function && (!item.on_device || takes_stream) && !item.is_constant &&
           item.tokens[item.tokens.size() - 3] != "=";
}

std::vector<Tokens> host_defaults(const Outline& outline, const Item& item) {
    const auto is_host_variable = [&](const Token& token) {
        const auto& named = outline.named(token.text);
        return token.is_name() && !named.empty() && named[0]->kind == Item::Kind::variable && !suits_device(*named[0]);
    };
    std::vector<Tokens> defaults;
    for (const Item& member : item.kind == Item::Kind::type ? split_items(item.body) : std::vector<Item>()) {
        for (const Declarator& declarator : member.declarators) {
            const Tokens value = declarator.initializer;
            if (std::ranges::any_of(value, is_host_variable))
                defaults.emplace_back(std::span(value.begin() - (declarator.constructed ? 0 : 1), value.end()));
        }
    }
    return defaults;
}

std::vector<Tokens> device_parts(const Item& item) {
    std::vector<Tokens> members;
    find_host_members(item, members);
    std::vector<Tokens> parts;
    const Token* start = item.tokens.begin();
    for (const Tokens member : members) {
        parts.emplace_back(std::span(start, member.begin()));
        start = member.end();
    }
    parts.emplace_back(std::span(start, item.tokens.end()));
    return parts;
}

Items reached_from(const Outline& outline, const std::vector<const Item*>& roots) {
    std::set<std::string> scopes;
    for (const Item& item : outline.items()) scopes.insert(item.scope);
    std::vector<const Item*> pending = roots;
    for (const Item& item : outline.items()) {
        if (is_always_needed(item, scopes)) pending.push_back(&item);
    }
    Items kept;
    std::set<std::string_view> followed;
    while (!pending.empty()) {
        const Item* item = pending.back();
        pending.pop_back();
        if (!kept.insert(item).second) continue;
        for (const std::string_view name : names_used_by(*item)) {
            if (!followed.insert(name).second) continue;
            for (const Item* needed : outline.named(name)) {
                // A kernel's prototype may differ from its definition, and the name would then be of two kernels.
                const bool needs_prototype =
                    !needed->has_body && (!needed->template_parameters.empty() ||
                                          (item->is_member && needed->full_name() == item->full_name()));
                if (suits_device(*needed) && (!needed->is_kernel || needs_prototype)) pending.push_back(needed);
            }
        }
    }
    return kept;
}

std::vector<std::string> device_texts(const Code& code, const Outline& outline, const Items& kept,
                                      const FileEdits& edits) {
    std::vector<std::string> texts;
    for (const CodeFile& file : code.files()) texts.push_back(file.text);
    // All the tokens of a macro's use have one place, which need be painted only once.
    const auto each_place = [](Tokens tokens, const auto& paint) {
        for (std::size_t at = 0; at < tokens.size(); ++at) {
            if (at == 0 || tokens[at].begin != tokens[at - 1].begin || tokens[at].file != tokens[at - 1].file) {
                for (std::size_t byte = tokens[at].begin; byte < tokens[at].end; ++byte) paint(tokens[at].file, byte);
            }
        }
    };
    const auto blank = [&](std::size_t file, std::size_t byte) {
        if (texts[file][byte] != '\n') texts[file][byte] = ' ';
    };
    for (const Item& item : outline.items()) each_place(item.tokens, blank);
    for (const Item* item : kept) {
        for (const Tokens part : device_parts(*item)) {
            each_place(part,
                       [&](std::size_t file, std::size_t byte) { texts[file][byte] = code.files()[file].text[byte]; });
        }
        for (const Tokens value : host_defaults(outline, *item)) each_place(value, blank);
        for (const Token* bracket : compound_literal_brackets(item->tokens)) blank(bracket->file, bracket->begin);
    }
    std::vector<std::vector<Replacement>> changes;
    for (const CodeFile& file : code.files()) changes.push_back(file.edits);
    for (const auto& [file, more] : edits) changes[file].insert(changes[file].end(), more.begin(), more.end());
    // NVRTC warns of a `#pragma unroll` that has lost its loop, and might take another branch of an `#if` than ours.
    const Tokens all = code.tokens();
    for (const std::vector<LeftDirective>* directives : {&code.pragmas(), &code.conditions()}) {
        for (const LeftDirective& directive : *directives) {
            const Token& next = all[directive.next_token];
            const Item* item = directive.next_token < all.size() ? outline.around(&next) : nullptr;
            if (item != nullptr && &next != item->tokens.begin() && texts[next.file][next.begin] == ' ')
                changes[directive.file].push_back(directive.removal);
        }
    }
    // A library's header for the host tests for compilers in its own ways, and only our branches have been blanked.
    std::set<std::size_t> needed_files{0};
    for (const Item* item : kept) needed_files.insert(item->tokens[0].file);
    for (const LeftDirective& condition : code.conditions()) {
        const Replacement& place = condition.removal;
        const std::string_view text =
            std::string_view(texts[condition.file]).substr(place.begin, place.end - place.begin);
        if (!needed_files.contains(condition.file) && text.find("__CUDA") == std::string_view::npos)
            changes[condition.file].push_back(place);
    }
    for (std::size_t file = 0; file < texts.size(); ++file)
        texts[file] = replaced(texts[file], std::move(changes[file]));
    return texts;
}

}  // namespace wf::reader
