#include "ptx/guard/counted_loops.hpp"

#include <algorithm>
#include <span>

#include "ptx/opcodes.hpp"

namespace wf::ptx::guard {
namespace {

/// A loop around one of these pays fuel for a single turn of it.
constexpr std::int64_t most_counted_turns = 8;
constexpr std::uint64_t largest_step = 1 << 16;

bool assigns(const Instruction& instruction, const Operand& reg) {
    return std::ranges::count(assigned_registers(instruction), reg.index, &Operand::index) > 0;
}

/// Null unless exactly one instruction assigns the register.
const Instruction* only_assignment(std::span<const Instruction> code, const Operand& reg) {
    const auto assigns_it = [&](const Instruction& instruction) { return assigns(instruction, reg); };
    return std::ranges::count_if(code, assigns_it) == 1 ? &*std::ranges::find_if(code, assigns_it) : nullptr;
}

/// Whether it always runs, on whole numbers, with no modifier but its type.
bool is_bare(const Instruction& instruction, std::string_view opcode) {
    return instruction.opcode == opcode && !instruction.guard && instruction.modifiers.size() == 1 &&
           !is_float(instruction.type()) && instruction.operands.at(0).kind == Operand::Kind::reg;
}

bool is_small_literal(const Operand& operand) {
    return operand.kind == Operand::Kind::integer && operand.bits <= largest_step;
}

bool adds_literal(const Instruction& instruction) {
    return is_bare(instruction, "add") && is_small_literal(instruction.operands.at(2));
}

}  // namespace

CountedLoops::CountedLoops(const Function& function) : body_(function.body), jumps_to_(body_.size() + 1) {
    for (const Instruction& instruction : body_) {
        for (const std::size_t target : jump_targets(instruction)) ++jumps_to_[target];
    }
    for (std::size_t i = 0; i < body_.size(); ++i) {
        const Instruction& jump = body_[i];
        if (jump.opcode != "bra" || !jump.guard || jump.guard->negated) continue;
        const std::size_t head = jump.operands.at(0).index;
        bool straight = head < i && jumps_to_[head] == 1;
        for (std::size_t at = head; straight && at < i; ++at) {
            straight = jumps_to_[at + 1] == 0 && !is_one_of(body_[at], {"bra", "brx", "call", "nanosleep"});
        }
        if (!straight) continue;
        if (const auto turns = count_turns({&body_[head], &jump})) loops_.push_back({&body_[head], &jump, *turns});
    }
}

std::optional<CountedLoops::Stride> CountedLoops::stride(const Loop& loop, const Operand& reg) const {
    if (reg.kind != Operand::Kind::reg || reg.offset != 0) return std::nullopt;
    const Instruction* add = only_assignment({loop.head, loop.jump}, reg);
    if (!add || !adds_literal(*add)) return std::nullopt;
    const Operand& before = add->operands[1];
    if (before.kind != Operand::Kind::reg || before.index != reg.index || before.offset != 0) return std::nullopt;
    for (auto at = static_cast<std::size_t>(loop.head - body_.data()); at-- > 0;) {
        if (assigns(body_[at], reg)) return Stride{&body_[at], add, static_cast<std::int64_t>(add->operands[2].bits)};
        if (jumps_to_[at] > 0) break;
    }
    return std::nullopt;
}

std::optional<std::int64_t> CountedLoops::count_turns(const Loop& loop) const {
    const Instruction* test = only_assignment({loop.head, loop.jump}, *loop.jump->guard);
    if (!test || test->guard || test->spelling() != "setp.ne.s32" || test->operands.at(0).kind != Operand::Kind::reg ||
        !is_small_literal(test->operands.at(2))) {
        return std::nullopt;
    }
    const std::optional<Stride> counter = stride(loop, test->operands[1]);
    if (!counter || counter->step == 0 || counter->add > test || !is_bare(*counter->start, "mov") ||
        !is_small_literal(counter->start->operands.at(1))) {
        return std::nullopt;
    }
    const auto distance = static_cast<std::int64_t>(test->operands[2].bits - counter->start->operands[1].bits);
    const std::int64_t turns = distance / counter->step;
    if (distance % counter->step != 0 || turns < 1 || turns > most_counted_turns) return std::nullopt;
    return turns;
}

bool CountedLoops::closes_one(const Instruction& jump) const {
    return std::ranges::count(loops_, &jump, &Loop::jump) > 0;
}

bool CountedLoops::stays_inside(const Instruction& access, const Root& root, const Pointers& pointers) const {
    const auto loop =
        std::ranges::find_if(loops_, [&](const Loop& l) { return l.head <= &access && &access < l.jump; });
    if (loop == loops_.end() || root.is_argument || access.space != root.space()) return false;
    const std::optional<Stride> pointer = stride(*loop, access.address()->elements.front());
    if (!pointer) return false;
    const Instruction& start = *pointer->start;
    if ((!is_bare(start, "mov") && !adds_literal(start)) || size_of(start.type()) != 8) return false;
    const std::optional<Affine> form = pointers.affine(start.operands.at(1));
    if (!form || form->root != root || form->widener || form->generic) return false;

    std::int64_t first = form->constant + access.address()->offset + (pointer->add < &access ? pointer->step : 0);
    if (start.opcode == "add") first += static_cast<std::int64_t>(start.operands[2].bits);
    const std::int64_t end = first + (loop->turns - 1) * pointer->step + access.access_size();
    return first >= 0 && end <= static_cast<std::int64_t>(root.variable->size);
}

}  // namespace wf::ptx::guard
