#include "inspect/source/local_arrays.hpp"

#include <algorithm>
#include <optional>

#include "ptx/opcodes.hpp"

namespace wf::inspect {
namespace {

bool has_stack(const ptx::Function& function) {
    return std::ranges::find(function.variables, ptx::Space::local, &ptx::Variable::space) != function.variables.end();
}

void add_array_accesses(const ptx::Function& function, const ptx::FunctionNames& names, ArrayAccesses& found) {
    using OperandKind = ptx::Operand::Kind;
    std::vector<int> assignments(function.registers.size());
    for (const ptx::Instruction& instruction : function.body)
        if (!instruction.operands.empty() && instruction.operands[0].kind == OperandKind::reg)
            ++assignments[instruction.operands[0].index];

    std::vector<std::optional<ArrayAccess>> pointers(function.registers.size());
    const auto pointer_in = [&](const ptx::Operand& operand) {
        return operand.kind == OperandKind::reg ? pointers[operand.index] : std::nullopt;
    };
    for (const ptx::Instruction& instruction : function.body) {
        if (is_one_of(instruction, {"ld", "st"})) {
            if (auto pointer = pointer_in(instruction.address()->elements[0]))
                found.emplace(&instruction, std::move(*pointer));
        }
        const std::vector<ptx::Operand>& operands = instruction.operands;
        if (!is_one_of(instruction, {"add", "mov"}) || operands[0].kind != OperandKind::reg ||
            assignments[operands[0].index] != 1)
            continue;
        std::optional<ArrayAccess>& result = pointers[operands[0].index];
        result = pointer_in(operands[1]);
        if (operands[1].name != "%SP" || operands.back().kind != OperandKind::integer) continue;
        const auto array = names.arrays.find(static_cast<std::int64_t>(operands.back().bits));
        if (array != names.arrays.end()) result = ArrayAccess{array->second, &operands[1], array->first};
    }
}

}  // namespace

ArrayAccesses find_array_accesses(const ptx::Module& module) {
    ArrayAccesses found;
    if (std::ranges::none_of(module.functions, has_stack)) return found;
    const std::vector<ptx::FunctionNames> names = ptx::read_debug_names(module);
    for (std::size_t index = 0; index < names.size(); ++index)
        if (!names[index].arrays.empty()) add_array_accesses(module.functions[index], names[index], found);
    return found;
}

}  // namespace wf::inspect
