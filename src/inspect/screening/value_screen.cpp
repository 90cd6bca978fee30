#include "inspect/screening/value_screen.hpp"

#include "inspect/flow/float_sources.hpp"

namespace wf::inspect {
namespace {

/// Whether `test` sets the top bit for any of the lanes' words. It has no branch, so that it is done in SIMD.
template <typename Test>
bool any_lane(const sim::Row& row, const LaneSet& lanes, Test test) {
    if (row.uniform()) return test(row[0]) >> 31 != 0;
    for (const std::uint32_t index : sim::SetBits{lanes.warps}) {
        const std::uint32_t* const words = row.warp(index);
        std::uint32_t found = 0;
#pragma GCC unroll 8
        for (int lane = 0; lane < warp_size; ++lane) found |= test(words[lane]);
        if (found >> 31 == 0) continue;
        for (const std::uint32_t lane : sim::SetBits{lanes.masks[index]})
            if (test(words[lane]) >> 31 != 0) return true;
    }
    return false;
}

/// `row` holds the word that has the exponent. Of a double, an infinity is taken for a NaN.
bool any_not_finite(const sim::Row& row, const LaneSet& lanes, bool wide, bool only_nan) {
    const std::uint32_t largest = wide ? 0x7fefffff : only_nan ? 0x7f800000 : 0x7f7fffff;
    return any_lane(row, lanes, [largest](std::uint32_t word) { return largest - (word & 0x7fffffff); });
}

/// Of signed integers with that many bytes, up to 4.
bool any_outside(const sim::Row& row, const LaneSet& lanes, std::uint32_t bytes, std::int64_t lowest,
                 std::int64_t highest) {
    const std::uint32_t used = first_lanes(8 * bytes);
    return any_lane(row, lanes,
                    [used, low = static_cast<std::uint32_t>(lowest),
                     span = static_cast<std::uint32_t>(highest - lowest)](std::uint32_t word) {
                        const std::uint32_t above = (word - low) & used;
                        return above | (span - above);
                    });
}

/// Whether its operand has just been loaded as an unsigned byte, and so fits in one.
bool follows_byte_load(const ptx::Function& function, const ptx::Instruction& instruction) {
    const auto at = static_cast<std::uint32_t>(&instruction - function.body.data());
    if (at == 0 || std::ranges::any_of(function.labels, [&](const auto& label) { return label.second == at; }))
        return false;
    const ptx::Instruction& load = function.body[at - 1];
    return load.opcode == "ld" && load.type() == ptx::Type::u8 && !load.guard &&
           slot_of(load.operands[0]) == slot_of(instruction.operands[1]);
}

bool checks_floats(const Checkpoint& checkpoint) {
    return checkpoint.kind == Checkpoint::Kind::to_integer || checkpoint.kind == Checkpoint::Kind::clamp;
}

}  // namespace

sim::Interest ValueScreen::begin() {
    functions_ = &flow_.of(*watched.module);
    if (from_float_.empty()) from_float_ = find_float_sources(*watched.module, *functions_);
    return by_batches();
}

bool ValueScreen::narrows_float(const ptx::Function& function, const Checkpoint& checkpoint) const {
    return checkpoint.kind == Checkpoint::Kind::narrowing &&
           from_float_[function_of(function)][slot_of(*checkpoint.value)];
}

std::vector<const ptx::Operand*> ValueScreen::wants_operands(const ptx::Function& function,
                                                             const ptx::Instruction& instruction) {
    const Checkpoint& checkpoint = (*functions_)[function_of(function)].checkpoints[place_of(function, instruction)];
    if (checkpoint.sum.bits != 0 || (narrows_float(function, checkpoint) && !follows_byte_load(function, instruction)))
        return {checkpoint.value};
    std::vector<const ptx::Operand*> floats;
    if (checks_floats(checkpoint) && size_of(instruction.types.back()) >= sizeof(float))
        for (const ptx::Operand& operand : std::span(instruction.operands).subspan(1))
            if (operand.kind == ptx::Operand::Kind::reg) floats.push_back(&operand);
    return floats;
}

void ValueScreen::on_operands(const sim::BatchStep& step, std::span<const sim::Row> words) {
    const Checkpoint& checkpoint =
        (*functions_)[function_of(*step.function)].checkpoints[place_of(*step.function, *step.instruction)];
    if (checks_floats(checkpoint)) {
        const bool wide = step.instruction->types.back() == ptx::Type::f64;
        for (std::size_t at = wide ? 1 : 0; at < words.size(); at += 2)
            if (any_not_finite(words[at], step.lanes, wide, checkpoint.kind == Checkpoint::Kind::clamp))
                throw Doubted{Doubt::not_finite};
        return;
    }
    const std::uint32_t bytes = size_of(step.function->registers[checkpoint.value->index].type);
    const std::uint32_t low_bytes = std::min(bytes, 4U);
    // A sum is read with no sign, so in a narrow register only its positive half is certain.
    const SumType sum = checkpoint.sum;
    if (sum.bits != 0 && any_outside(words[0], step.lanes, low_bytes, bytes < 4 ? 0 : sum.lowest(), sum.highest()))
        throw Doubted{Doubt::narrowing};
    if (!narrows_float(*step.function, checkpoint)) return;
    const bool may_be_negative = checkpoint.signed_byte && bytes <= 4;
    if (any_outside(words[0], step.lanes, low_bytes, may_be_negative ? -128 : 0, bytes == 1 ? 127 : 255) ||
        (bytes > 4 && any_outside(words[1], step.lanes, 4, 0, 0)))
        throw Doubted{Doubt::narrowing};
}

}  // namespace wf::inspect
