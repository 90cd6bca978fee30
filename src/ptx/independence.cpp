#include "ptx/independence.hpp"

#include <algorithm>
#include <set>

#include "ptx/guard/pointers.hpp"
#include "ptx/opcodes.hpp"

namespace wf::ptx {
namespace {

bool reads_nothing_it_stores(const Module& module, const Function& function) {
    const guard::Pointers pointers(module, function);
    std::set<const Variable*> loaded;
    std::set<const Variable*> stored;
    for (const Instruction& instruction : function.body) {
        const Operand* address = instruction.address();
        if (address == nullptr || instruction.space == Space::shared || is_one_of(instruction, {"tex", "tld4", "txq"}))
            continue;
        if (!is_one_of(instruction, {"ld", "ldu", "st"})) return false;
        if (instruction.space != Space::global && instruction.space != Space::generic) continue;
        const std::optional<guard::Root> root = pointers.root(address->elements.front());
        // Only the kernel's own loads and stores are compared, so another function may store nothing that they see.
        if (!root || (instruction.opcode == "st" && !root->is_argument && root->space() != Space::local)) return false;
        if (root->is_argument) (instruction.opcode == "st" ? stored : loaded).insert(root->variable);
    }
    return std::ranges::none_of(loaded, [&](const Variable* argument) { return stored.contains(argument); });
}

bool works_together(const Instruction& instruction) {
    return synchronises(instruction) || is_one_of(instruction, {"activemask", "redux", "elect"}) ||
           instruction.space == Space::shared;
}

/// Whether the kernel and every function that is no kernel pass the test.
template <typename Test>
bool all_reachable(const Module& module, const Function& kernel, Test test) {
    return std::ranges::all_of(module.functions, [&](const Function& function) {
        return (function.is_entry && &function != &kernel) || test(function);
    });
}

}  // namespace

bool has_independent_blocks(const Module& module, const Function& kernel) {
    return all_reachable(module, kernel, [&](const Function& function) {
        return function.name != "vprintf" && function.name != "malloc" && reads_nothing_it_stores(module, function);
    });
}

bool has_independent_threads(const Module& module, const Function& kernel) {
    return all_reachable(module, kernel, [&](const Function& function) {
        return std::ranges::none_of(function.body, works_together) && reads_nothing_it_stores(module, function);
    });
}

}  // namespace wf::ptx
