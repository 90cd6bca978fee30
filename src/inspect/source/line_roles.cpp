#include "inspect/source/line_roles.hpp"

#include <algorithm>
#include <map>

namespace wf::inspect {
namespace {

bool moves_predicate(const ptx::Instruction& instruction) {
    return instruction.opcode == "mov" && instruction.type() == ptx::Type::pred;
}

bool is_conditional_branch(const ptx::Instruction& instruction) {
    return instruction.opcode == "brx" || (instruction.opcode == "bra" && instruction.guard);
}

/// `a && b` sets the result that it has if it skips `b` just before it branches.
bool is_short_circuit(const ptx::Function& function, std::size_t branch) {
    for (std::size_t at = branch; at > 0 && function.body[at - 1].opcode == "mov"; --at)
        if (moves_predicate(function.body[at - 1])) return true;
    return false;
}

/// `branches` are those of one line, in order, less short circuits.
void classify_branches(const std::vector<LineRole*>& branches) {
    const LineRole& first = *branches.front();
    const Tokens statement = first.file->statement(first.line);
    std::vector<bool> choosers;
    for (const Token& token : first.file->line(first.line))
        if (token.is_any({"if", "for", "while", "?"})) choosers.push_back(token != "?");
    // With no keyword in sight it is the work of `?:` or of a macro, unless the line continues a loop's head.
    const Tokens above = first.file->line(first.line - 1);
    const bool otherwise =
        has_control_keyword(statement) || (above.mentions("for") && std::ranges::count(above, ";", &Token::text) == 1);
    for (std::size_t index = 0; index < branches.size(); ++index)
        branches[index]->chooses_statement = choosers.size() == branches.size() ? bool(choosers[index]) : otherwise;
}

std::vector<LineRole> roles_in(const ptx::Module& module, const ptx::Function& function, const Listing& listing) {
    std::vector<LineRole> roles(function.body.size());
    std::map<std::pair<const SourceFile*, int>, std::vector<LineRole*>> branches;
    std::map<std::pair<const SourceFile*, int>, std::size_t> starts;
    for (std::size_t at = 0; at < roles.size(); ++at) {
        const ptx::Instruction& instruction = function.body[at];
        LineRole& role = roles[at];
        role.file = listing.file_of(module, instruction.position);
        if (role.file == nullptr) continue;
        // The compiler gives line 0 to constants that it has moved.
        role.line = instruction.position.line != 0 || at == 0 ? instruction.position.line : roles[at - 1].line;
        const std::pair key(role.file, role.line);
        if (const auto [start, fresh] = starts.emplace(key, at); fresh) role.starts_line = true;
        if (is_conditional_branch(instruction) && !is_short_circuit(function, at)) branches[key].push_back(&role);
        if (instruction.opcode != "bra") continue;
        // A loop's line counts each test of its condition rather than each entry.
        const std::size_t target = instruction.operands.front().index;
        if (target > at || roles[target].file == nullptr) continue;
        std::size_t& start = starts[{roles[target].file, roles[target].line}];
        if (start > target) continue;
        roles[start].starts_line = false;
        roles[start = target].starts_line = true;
    }
    for (const auto& [line, of_line] : branches) classify_branches(of_line);
    return roles;
}

}  // namespace

LineRoles find_line_roles(const ptx::Module& module, const Listing& listing) {
    LineRoles roles;
    for (const ptx::Function& function : module.functions) roles.push_back(roles_in(module, function, listing));
    return roles;
}

}  // namespace wf::inspect
