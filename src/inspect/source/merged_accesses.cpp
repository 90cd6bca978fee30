#include "inspect/source/merged_accesses.hpp"

#include <map>
#include <set>
#include <utility>
#include <vector>

#include "ptx/opcodes.hpp"

namespace wf::inspect {
namespace {

constexpr std::int64_t merged_word = 4;
constexpr std::int64_t words_each_way = 3;

/// Accesses by the register or the variable that their addresses start from.
using AccessesByBase = std::map<std::pair<ptx::Operand::Kind, std::uint32_t>, std::vector<const ptx::Instruction*>>;

void note_neighbours(const std::vector<const ptx::Instruction*>& group,
                     std::unordered_map<const ptx::Instruction*, std::uint32_t>& nearby_words) {
    std::set<std::int64_t> words;
    for (const ptx::Instruction* access : group)
        for (std::int64_t byte = 0; byte < access->access_size(); byte += merged_word)
            words.insert(access->address()->offset + byte);
    for (const ptx::Instruction* access : group)
        for (std::int64_t step = -words_each_way; step <= words_each_way; ++step)
            if (words.contains(access->address()->offset + step * merged_word))
                nearby_words[access] |= 1U << (step + words_each_way);
}

}  // namespace

MergedAccesses::MergedAccesses(const ptx::Module& module) {
    for (const ptx::Function& function : module.functions) {
        std::set<std::uint32_t> targets;
        for (const auto& [label, index] : function.labels) targets.insert(index);
        AccessesByBase run;
        std::string_view run_opcode;
        const auto end_run = [&] {
            for (const auto& [base, group] : std::exchange(run, {})) note_neighbours(group, nearby_words_);
        };
        for (std::uint32_t index = 0; index < function.body.size(); ++index) {
            const ptx::Instruction& instruction = function.body[index];
            const bool shared = instruction.space == ptx::Space::shared && instruction.address() != nullptr;
            if (targets.contains(index) || transfers_control(instruction) || synchronises(instruction) ||
                (shared && instruction.opcode != run_opcode))
                end_run();
            if (!shared || !is_one_of(instruction, {"ld", "st"}) || instruction.has("volatile") || instruction.guard ||
                instruction.access_size() < merged_word)
                continue;
            run_opcode = instruction.opcode;
            const ptx::Operand& base = instruction.address()->elements[0];
            run[{base.kind, base.index}].push_back(&instruction);
        }
        end_run();
    }
}

bool MergedAccesses::fills(const ptx::Instruction& instruction, std::uint32_t width, std::uint32_t place) const {
    const auto found = nearby_words_.find(&instruction);
    if (found == nearby_words_.end() || instruction.access_size() >= width) return false;
    const std::uint32_t wanted = ((1U << width / merged_word) - 1) << (words_each_way - place / merged_word);
    return (found->second & wanted) == wanted;
}

}  // namespace wf::inspect
