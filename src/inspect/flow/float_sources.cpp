#include "inspect/flow/float_sources.hpp"

#include <algorithm>
#include <utility>

#include "ptx/opcodes.hpp"

namespace wf::inspect {
namespace {

class FloatSources {
  public:
    FloatSources(const ptx::Module& module, const std::vector<FlowFunction>& flows) : module_(module), flows_(flows) {
        for (const FlowFunction& flow : flows) marked_.emplace_back(flow.slot_count);
    }

    std::vector<std::vector<bool>> find() && {
        while (std::exchange(changed_, false))
            for (std::size_t function = 0; function < flows_.size(); ++function) follow(function);
        return std::move(marked_);
    }

  private:
    void mark(std::size_t function, FlagSlot first, std::size_t count = 1) {
        for (FlagSlot slot = first; first != slots::clean && slot < first + count; ++slot) {
            changed_ = changed_ || !marked_[function][slot];
            marked_[function][slot] = true;
        }
    }

    bool has_mark(std::size_t function, FlagSlot first, std::size_t count) const {
        const auto begin = marked_[function].begin() + first;
        return first != slots::clean && std::any_of(begin, begin + static_cast<std::ptrdiff_t>(count), std::identity());
    }

    void follow(std::size_t function) {
        using enum FlowStep::Kind;
        const FlowFunction& flow = flows_[function];
        const std::vector<bool>& marked = marked_[function];
        const std::vector<ptx::Instruction>& body = module_.functions[function].body;
        for (std::size_t at = 0; at < body.size(); ++at) {
            for (std::uint32_t index = flow.first_step[at]; index < flow.first_step[at + 1]; ++index) {
                const FlowStep& step = flow.steps[index];
                const bool passes = step.kind == copy || step.kind == arithmetic;
                if (step.kind == from_float || (passes && (marked[step.a] || marked[step.b] || marked[step.c])))
                    mark(function, step.to, step.width);
            }
            if (body[at].opcode == "call") follow_call(function, body[at]);
            if (body[at].space != ptx::Space::param && !flow.summarised) follow_memory(function, body[at]);
        }
    }

    void follow_memory(std::size_t function, const ptx::Instruction& instruction) {
        const std::uint32_t size = size_of(instruction.type());
        if (is_one_of(instruction, {"st", "sust"})) {
            for (const ptx::Operand& part : parts_of(instruction.operands[1])) {
                if (marked_[function][slot_of(part)] || has_mark(function, flows_[function].bundle_of(part), size))
                    changed_ = !std::exchange(in_memory_, true) || changed_;
            }
        } else if (in_memory_ && is_one_of(instruction, {"ld", "ldu", "suld"}) && instruction.type() != ptx::Type::s8) {
            for (const ptx::Operand& part : parts_of(instruction.operands[0])) {
                mark(function, slot_of(part));
                mark(function, flows_[function].bundle_of(part), size);
            }
        }
    }

    void follow_call(std::size_t caller, const ptx::Instruction& call) {
        if (call.operands[1].kind == ptx::Operand::Kind::function) return pass(caller, call, call.operands[1].index);
        for (std::size_t callee = 0; callee < flows_.size(); ++callee) pass(caller, call, callee);
    }

    void pass(std::size_t caller, const ptx::Instruction& call, std::size_t callee) {
        const ptx::Function& target = module_.functions[callee];
        if (!target.defined || target.is_entry) return;
        const std::vector<FlagSlot>& own = flows_[callee].variables;
        const std::vector<ptx::Operand>& arguments = call.operands[2].elements;
        for (std::size_t index = 0; index < std::min<std::size_t>(arguments.size(), target.parameter_count); ++index) {
            const ptx::Operand& argument = arguments[index];
            if (argument.kind == ptx::Operand::Kind::variable &&
                has_mark(caller, flows_[caller].variables[argument.index],
                         module_.functions[caller].variables[argument.index].size))
                mark(callee, own[index], target.variables[index].size);
        }
        if (target.result_count > 0 &&
            has_mark(callee, own[target.parameter_count], target.variables[target.parameter_count].size))
            mark(caller, slots::returned, slots::returned_bytes);
    }

    const ptx::Module& module_;
    const std::vector<FlowFunction>& flows_;
    std::vector<std::vector<bool>> marked_;
    bool in_memory_ = false;
    bool changed_ = true;
};

}  // namespace

std::vector<std::vector<bool>> find_float_sources(const ptx::Module& module, const std::vector<FlowFunction>& flows) {
    return FloatSources(module, flows).find();
}

}  // namespace wf::inspect
