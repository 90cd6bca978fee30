#include <algorithm>

#include "ptx/guard.hpp"
#include "ptx/guard/pointers.hpp"
#include "ptx/opcodes.hpp"

namespace wf::ptx {

std::vector<bool> unwritten_parameters(const Module& module, const Function& kernel) {
    const guard::Pointers pointers(module, kernel);
    std::vector<bool> unwritten(kernel.parameter_count, true);
    const auto give_up_on = [&](const Operand& operand) {
        const auto root = pointers.root(operand);
        if (root && root->is_argument)
            unwritten[static_cast<std::size_t>(root->variable - kernel.variables.data())] = false;
        return root.has_value();
    };
    for (const Instruction& instruction : kernel.body) {
        const Operand* address = instruction.address();
        if (address == nullptr || address->elements.empty()) continue;
        const Operand& base = address->elements.front();
        if (is_one_of(instruction, {"ld", "ldu", "tex", "prefetch"})) {
            const bool of_parameter = base.kind == Operand::Kind::variable && base.index < kernel.parameter_count;
            if (of_parameter && !pointers.root(instruction.operands.front())) unwritten[base.index] = false;
            continue;
        }
        const bool may_be_global = instruction.space == Space::global || instruction.space == Space::generic;
        if (!give_up_on(base) && may_be_global) return std::vector<bool>(kernel.parameter_count);
        // A pointer that is stored, or handed to a function, cannot be followed.
        for (const Operand& operand : instruction.operands) {
            give_up_on(operand);
            std::ranges::for_each(operand.elements, give_up_on);
        }
    }
    return unwritten;
}

}  // namespace wf::ptx
