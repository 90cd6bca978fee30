#include "inspect/screening/division_screen.hpp"

#include <bit>

namespace wf::inspect {

std::vector<const ptx::Operand*> DivisionScreen::wants_operands(const ptx::Function& /*function*/,
                                                                const ptx::Instruction& instruction) {
    if (!divides_integers(instruction)) return {};
    if (rule_.covers(*watched.module, instruction)) divisions_.try_emplace(&instruction);
    return {&instruction.operands[1], &instruction.operands[2]};
}

void DivisionScreen::on_operands(const sim::BatchStep& step, std::span<const sim::Row> words) {
    look_for_unflattening(step, words);
    const auto found = divisions_.find(step.instruction);
    if (found == divisions_.end() || found->second.ruled_out) return;
    found->second.reached = true;
    const std::uint32_t used = first_lanes(8 * size_of(step.instruction->type()));
    bool ruled_out = false;
    step.lanes.for_each([&](std::uint32_t lane) {
        ruled_out = ruled_out || !rule_.stays_a_fraction(static_cast<std::int32_t>(words[0][lane] & used),
                                                         static_cast<std::int32_t>(words[2][lane] & used));
    });
    if (ruled_out) found->second.ruled_out = true;
}

void DivisionScreen::look_for_unflattening(const sim::BatchStep& step, std::span<const sim::Row> words) {
    const LaunchShape& shape = watched.grid->shape;
    const std::uint64_t in_layer = step.batch.first_block % (std::uint64_t{shape.grid.x} * shape.grid.y);
    const bool reaches_next_layer = in_layer + step.batch.blocks > std::uint64_t{shape.grid.x} * shape.grid.y;
    if (shape.block.y * shape.grid.y == 1 || (in_layer > shape.grid.x && !reaches_next_layer)) return;
    const std::uint32_t bits = 8 * size_of(step.instruction->type());
    for_each_warp(step.batch, step.lanes, [&](std::uint32_t first, LaneMask lanes) {
        const std::uint32_t lane = first + static_cast<std::uint32_t>(std::bit_width(lanes)) - 1;
        const Dim3 block = index_in(shape.grid, step.batch.first_block + lane / step.batch.stride);
        if (!shows_unflattening(block)) return;
        const auto value = [&](std::size_t at) {
            return (std::uint64_t{words[at + 1][lane]} << 32 | words[at][lane]) & ~std::uint64_t{0} >> (64 - bits);
        };
        const std::scoped_lock lock(adding_);
        note_unflattening(watched, block, index_in(shape.block, lane % step.batch.stride), value(0), value(2),
                          facts_.unflattened);
    });
}

void DivisionScreen::finish() const {
    for (const auto& [instruction, division] : divisions_)
        if (division.reached && !division.ruled_out) throw Doubted{Doubt::division};
}

}  // namespace wf::inspect
