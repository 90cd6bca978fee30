#include "ptx/flow.hpp"

#include <span>

#include "ptx/opcodes.hpp"

namespace wf::ptx {

std::vector<std::size_t> jump_targets(const Instruction& instruction) {
    std::vector<std::size_t> targets;
    if (instruction.opcode == "bra") targets.push_back(instruction.operands.at(0).index);
    if (instruction.opcode == "brx") {
        for (const Operand& label : instruction.operands.at(1).elements) targets.push_back(label.index);
    }
    return targets;
}

std::vector<const Operand*> assigned_registers(const Instruction& instruction) {
    std::vector<const Operand*> registers;
    if (instruction.operands.empty()) return registers;
    const Operand& first = instruction.operands.front();
    for (const Operand& result : first.kind == Operand::Kind::list ? first.elements : std::span(&first, 1)) {
        if (result.kind == Operand::Kind::reg) registers.push_back(&result);
    }
    return registers;
}

std::vector<const Instruction*> only_assignments(const Function& function) {
    std::vector<const Instruction*> assignments(function.registers.size());
    std::vector<bool> assigned(function.registers.size());
    for (const Instruction& instruction : function.body) {
        for (const Operand* result : assigned_registers(instruction)) {
            assignments[result->index] = assigned[result->index] || instruction.guard ? nullptr : &instruction;
            assigned[result->index] = true;
        }
    }
    return assignments;
}

Flow::Flow(const Function& function) : successors_(function.body.size()) {
    for (std::size_t i = 0; i < successors_.size(); ++i) {
        const Instruction& instruction = function.body[i];
        successors_[i].if_run =
            is_one_of(instruction, {"bra", "brx", "ret", "exit"}) ? jump_targets(instruction) : std::vector{i + 1};
        if (instruction.guard) successors_[i].if_skipped = i + 1;
    }
}

std::vector<bool> Flow::reached_without(Way closed) const {
    std::vector<bool> reached(successors_.size());
    std::vector<std::size_t> waiting{0};
    while (!waiting.empty()) {
        const std::size_t at = waiting.back();
        waiting.pop_back();
        if (at == reached.size() || reached[at]) continue;
        reached[at] = true;
        const auto& [if_run, if_skipped] = successors_[at];
        if (at != closed.from || !closed.guard_holds) waiting.insert(waiting.end(), if_run.begin(), if_run.end());
        if (if_skipped && (at != closed.from || closed.guard_holds)) waiting.push_back(*if_skipped);
    }
    return reached;
}

}  // namespace wf::ptx
