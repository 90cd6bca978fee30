#include "reader/cuda/type_declarations.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cstdint>
#include <set>
#include <span>
#include <utility>
#include <vector>

#include "core/text.hpp"
#include "reader/cuda/device_code.hpp"
#include "reader/cuda/host_names.hpp"

namespace wf::reader {
namespace {

void append_tokens(std::vector<Token>& to, const Token* begin, const Token* end) { to.insert(to.end(), begin, end); }

void append_prototype(std::vector<Token>& to, const Item& function) {
    if (!function.has_body) return append_tokens(to, function.tokens.begin(), function.tokens.end());
    const Tokens rest(std::span(function.parameters.end(), function.tokens.end()));
    append_tokens(to, function.tokens.begin(), rest.begin() + std::min(rest.find(":"), rest.find("{")));
    to.push_back({.text = ";"});
}

/// `tokens` are the type's, or a part of them. A constant function may give an array its length, so it stays whole.
/// Other functions lose their bodies, but stay, since a constructor or a virtual function changes the layout.
void append_type(std::vector<Token>& to, const Item& type, Tokens tokens) {
    const Token* copied = tokens.begin();
    const bool is_enum = type.tokens.find("enum") < type.tokens.size();
    for (const Item& member : split_items(is_enum ? Tokens() : type.body)) {
        if (member.kind != Item::Kind::type && (member.kind != Item::Kind::function || member.is_constant)) continue;
        append_tokens(to, copied, member.tokens.begin());
        copied = member.tokens.end();
        if (member.kind == Item::Kind::type) {
            append_type(to, member, member.tokens);
        } else if (!is_host_function(member)) {
            append_prototype(to, member);
        }
    }
    append_tokens(to, copied, std::max(copied, tokens.end()));
}

/// The tokens of an item that a probe needs; none if it cannot bear on a type.
std::vector<Token> declaration_of(const Outline& outline, const Item& item, const Constants& constants) {
    std::vector<Token> tokens;
    if (item.kind == Item::Kind::type) {
        const bool declares_variable = item.has_body && !item.declarators.empty() && item.tokens[0] != "typedef";
        const auto* word = std::ranges::find_if(item.tokens, is_record_word);
        append_type(tokens, item,
                    declares_variable ? Tokens(std::span(word, item.declarators[0].type.end())) : item.tokens);
        if (declares_variable) tokens.push_back({.text = ";"});
        for (const Tokens value : host_defaults(outline, item)) {
            std::erase_if(tokens, [&](const Token& it) {
                return it.file == value[0].file && it.begin >= value[0].begin && it.begin < value.back().end;
            });
        }
    } else if (item.is_constant && !item.is_member) {
        const Token* copied = item.tokens.begin();
        for (const Declarator& declarator : item.declarators) {
            const auto value = constants.find(std::string(declarator.name.text));
            const Tokens initializer =
                declarator.constructed ? declarator.initializer.inside(0) : declarator.initializer;
            if (value == constants.end() || initializer.empty()) continue;
            append_tokens(tokens, copied, initializer.begin());
            tokens.push_back({.text = value->second});
            copied = initializer.end();
        }
        append_tokens(tokens, copied, item.tokens.end());
    } else if (item.kind == Item::Kind::function && item.on_device && !item.is_kernel && !item.is_member) {
        append_prototype(tokens, item);
    }
    return tokens;
}

/// Collects the declarations of the names in a type, those of the names in them, and so on.
class DeclarationSearch {
  public:
    DeclarationSearch(const Code& code, const Outline& outline, const Constants& constants, TypeProbe& probe)
        : code_(code), outline_(outline), constants_(constants), probe_(probe) {}

    void run() {
        follow(tokenize(probe_.type));
        while (!pending_.empty()) {
            const Item* item = pending_.back();
            pending_.pop_back();
            const std::vector<Token> tokens = declaration_of(outline_, *item, constants_);
            if (tokens.empty() || !kept_.insert(item).second) continue;
            add_source(*item, tokens);
            follow(tokens);
        }
        probe_.names_handle = used_.contains("cudaTextureObject_t") || used_.contains("cudaSurfaceObject_t");
        if (!kept_.empty()) add_packing();
        if (!used_.empty()) add_outside_names();
        // `float` is the same type in every namespace, and is remembered once.
        if (kept_.empty()) probe_.scope.clear();
    }

  private:
    using Kind = TypeProbe::Declaration::Kind;

    void follow(Tokens tokens) {
        followed_.emplace_back(tokens.begin(), tokens.end());
        for (std::size_t at = 0; at < tokens.size(); ++at) {
            const Token& token = tokens[at];
            names_library_ = names_library_ || token.is_any({"cuda", "cub", "nvcuda", "cooperative_groups"});
            // A name after `float` is being declared, and one after a dot is a member.
            const bool declared = is_type_word(tokens[at - 1]) || tokens[at - 1].is_any({".", "->"});
            if (!token.is_name() || is_type_word(token) || declared || !used_.insert(token.text).second) continue;
            const std::vector<const Item*>& items = outline_.named(token.text);
            pending_.insert(pending_.end(), items.begin(), items.end());
        }
    }

    void add_source(const Item& item, Tokens tokens, const std::string& before = {}) {
        std::string text = before;
        for (const Token& token : tokens) text.append(token.text).append(" ");
        const auto place = static_cast<std::size_t>(item.tokens.begin() - code_.tokens().begin());
        probe_.declarations.insert({Kind::source, place, SIZE_MAX, in_scope(item.scope, text)});
    }

    void add_packing() {
        for (std::size_t turn = 0; turn < code_.pragmas().size(); ++turn) {
            const LeftDirective& pragma = code_.pragmas()[turn];
            const Replacement& place = pragma.removal;
            std::string text = code_.files()[pragma.file].text.substr(place.begin, place.end - place.begin);
            if (Tokens(tokenize(text))[2] == "pack")
                probe_.declarations.insert({Kind::source, pragma.next_token, turn, std::move(text)});
        }
    }

    /// What `using namespace`, the host's headers and CUDA's own bring in.
    void add_outside_names() {
        std::set<std::string> scopes;
        for (const Item* item : kept_) scopes.insert(item->scope);
        for (const Item& item : outline_.items()) {
            if (item.tokens[0] != "using" || item.tokens[1] != "namespace") continue;
            const std::string scope = item.tokens.slice(2, item.tokens.size() - 1).spelling() + "::";
            if (scopes.contains(item.scope + scope)) {
                add_source(item, item.tokens, in_scope(scope, "") + " ");
            } else if (item.tokens[2] == "cuda") {
                add_source(item, item.tokens);
                names_library_ = true;
            }
        }
        const std::string host_names = host_names_for(outline_, kept_, {followed_.begin(), followed_.end()});
        for (const std::string_view line : split(host_names, "\n")) {
            if (!line.empty()) probe_.declarations.insert({.kind = Kind::host_name, .text = std::string(line)});
        }
        for (const std::string& header : code_.cuda_headers()) {
            // The C++ libraries take many times as long to read as the rest of a probe.
            const bool has_numbers =
                header.starts_with("cuda_fp") || header == "cuda_bf16.h" || header == "cuComplex.h";
            if (has_numbers || names_library_)
                probe_.declarations.insert({.kind = Kind::header, .text = fmt::format("#include <{}>", header)});
        }
    }

    const Code& code_;
    const Outline& outline_;
    const Constants& constants_;
    TypeProbe& probe_;
    std::vector<const Item*> pending_;
    Items kept_;
    std::vector<std::vector<Token>> followed_;
    std::set<std::string_view> used_;
    bool names_library_ = false;
};

}  // namespace

TypeProbe make_type_probe(const Code& code, const Outline& outline, const Constants& constants, std::string scope,
                          std::string type) {
    TypeProbe probe{.scope = std::move(scope), .type = std::move(type)};
    DeclarationSearch(code, outline, constants, probe).run();
    return probe;
}

}  // namespace wf::reader
