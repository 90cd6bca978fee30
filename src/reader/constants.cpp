#include "reader/constants.hpp"

#include <fmt/format.h>

#include "scene/expression.hpp"

namespace wf::reader {
namespace {

/// Whether the name is used, and never in a place that declares it.
bool is_undeclared(Tokens all, std::string_view name) {
    bool used = false;
    for (std::size_t at = 0; at < all.size(); ++at) {
        if (all[at] != name || all[at - 1].is_any({".", "->"})) continue;
        const bool after_type = all[at - 1].is_name() && !all[at - 1].is_any({"return", "case", "else"});
        if (after_type || all[at + 1].is_any({"=", "("})) return false;
        used = true;
    }
    return used;
}

const Declarator* constant_named(const Outline& outline, std::string_view name) {
    for (const Item* item : outline.named(name)) {
        for (const Declarator& declarator : item->declarators) {
            const Tokens value = declarator.initializer;
            if (item->is_constant && declarator.name == name && declarator.extents.empty() && !value.empty() &&
                value[0].file == 0 && value[0].line == value.back().line) {
                return &declarator;
            }
        }
    }
    return nullptr;
}

}  // namespace

ConstantChanges find_constant_changes(const Code& code, const Constants& wanted) {
    const Outline outline(code.tokens());
    ConstantChanges changes;
    for (const auto& [name, value] : wanted) {
        const auto macro = code.macros().all().find(name);
        const bool defined = macro != code.macros().all().end() && !macro->second.takes_arguments;
        const Declarator* constant = constant_named(outline, name);
        if (!defined && constant == nullptr && !is_undeclared(code.tokens(), name)) continue;

        std::vector<Token> tokens = tokenize(value);
        if (match_brackets(tokens).token != nullptr || !evaluate(parse_expression(tokens, {}))) {
            code.fail({}, fmt::format("'{}' is not a value for the constant {}: write a number.", value, name));
        }
        const std::string spelled =
            fmt::format(fmt::runtime(tokens.size() > 1 ? "({})" : "{}"), Tokens(tokens).spelling());
        if (defined || constant == nullptr) {
            changes.macros[name] = spelled;
            continue;
        }
        changes.variables[name] = spelled;
        changes.edits.push_back({constant->initializer[0].begin, constant->initializer.back().end,
                                 constant->constructed ? fmt::format("({})", spelled) : spelled});
    }
    return changes;
}

}  // namespace wf::reader
