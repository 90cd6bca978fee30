#include "inspect/memory/source_code.hpp"

#include <algorithm>
#include <set>
#include <utility>

#include "ptx/opcodes.hpp"

namespace wf::inspect {
namespace {

SourceRole source_role_of(const ptx::Instruction& instruction) {
    using enum SourceRole;
    if (instruction.space == ptx::Space::param) return plain;
    if (is_one_of(instruction, {"ld", "ldu", "suld", "tex", "tld4"})) return load;
    if (is_one_of(instruction, {"st", "sust"})) return store;
    if (is_one_of(instruction, {"atom", "red"})) return atomic;
    if (instruction.opcode == "selp") return select;
    if (instruction.opcode == "shfl") return shuffle;
    if (is_one_of(instruction, {"vote", "match"})) return warp_vote;
    return is_one_of(instruction, {"bar", "barrier"}) && instruction.has("red") ? block_vote : plain;
}

bool have_one_address(const ptx::Instruction& load, const ptx::Instruction& store) {
    const ptx::Operand& base = store.address()->elements[0];
    return base.kind == ptx::Operand::Kind::reg && load.space == store.space &&
           slot_of(load.address()->elements[0]) == slot_of(base) && load.address()->offset == store.address()->offset;
}

}  // namespace

SourceFunction::SourceFunction(const ptx::Function& code, FlowFunction flow) : code_(&code), flow_(std::move(flow)) {
    for (const ptx::Instruction& instruction : code.body)
        roles_.push_back(flow_.summarised ? SourceRole::plain : source_role_of(instruction));
}

std::vector<bool> SourceFunction::sides_of(std::uint32_t branch) const {
    std::vector<bool> runs(branches_.of_run.size());
    const auto decides = [&](std::uint32_t other) { return other == branch || runs[branches_.run_of[other]]; };
    for (bool changed = true; std::exchange(changed, false);) {
        for (std::size_t run = 0; run < runs.size(); ++run) {
            if (runs[run] || std::ranges::none_of(branches_.of_run[run], decides)) continue;
            runs[run] = true;
            changed = true;
        }
    }
    std::vector<bool> inside;
    inside.reserve(branches_.run_of.size());
    for (const std::uint32_t run : branches_.run_of) inside.push_back(runs[run]);
    return inside;
}

const BranchEffects& SourceFunction::effects_of(std::uint32_t branch) {
    const auto [place, fresh] = effects_.try_emplace(branch);
    BranchEffects& effects = place->second;
    if (!fresh) return effects;
    if (branches_.run_of.empty()) branches_ = find_controlling_branches(*code_);
    effects.meeting = branches_.meeting_after[branches_.run_of[branch]];

    const std::vector<ptx::Instruction>& body = code_->body;
    const std::vector<bool> inside = sides_of(branch);
    std::set<FlagSlot> written;
    std::vector<bool> used_outside(flow_.slot_count);
    const auto note_use = [&](const ptx::Operand& operand, const auto& self) -> void {
        used_outside[slot_of(operand)] = true;
        for (const ptx::Operand& element : operand.elements) self(element, self);
    };
    for (std::size_t index = 0; index < body.size(); ++index) {
        if (!inside[index]) {
            for (const ptx::Operand& operand : body[index].operands) note_use(operand, note_use);
            if (body[index].guard) note_use(*body[index].guard, note_use);
            continue;
        }
        if (writes_first_operand(body[index]))
            for (const ptx::Operand& result : parts_of(body[index].operands[0])) written.insert(slot_of(result));
        // Steps also write the bytes of parameters, such as the function's result.
        for (std::uint32_t at = flow_.first_step[index]; at < flow_.first_step[index + 1]; ++at)
            for (FlagSlot byte = 0; byte < flow_.steps[at].width; ++byte) written.insert(flow_.steps[at].to + byte);
    }
    if (code_->result_count > 0)
        std::fill_n(used_outside.begin() + flow_.variables[code_->parameter_count],
                    code_->variables[code_->parameter_count].size, true);
    // A register that nothing outside names cannot carry the choice any further.
    for (const FlagSlot slot : written)
        if (slot != slots::clean && used_outside[slot]) effects.slots.push_back(slot);

    for (std::size_t index = 0; index < body.size(); ++index) {
        const ptx::Instruction& store = body[index];
        if (store.opcode != "st" || roles_[index] != SourceRole::store ||
            std::ranges::count(branches_.of_run[branches_.run_of[index]], branch) == 0 ||
            written.contains(slot_of(store.address()->elements[0])))
            continue;
        const auto loads_it = [&](const ptx::Instruction& load) {
            return load.opcode == "ld" && have_one_address(load, store);
        };
        if (std::ranges::any_of(std::span(body).first(branch), loads_it)) effects.replacements.push_back(&store);
    }
    return effects;
}

std::vector<SourceFunction> translate_sources(const ptx::Module& module, const Listing& listing) {
    std::vector<SourceFunction> functions;
    for (FlowFunction& flow : translate_flow(module, listing))
        functions.emplace_back(module.functions[functions.size()], std::move(flow));
    return functions;
}

}  // namespace wf::inspect
