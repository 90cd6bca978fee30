#include "inspect/probes/access_probe.hpp"

#include "ptx/opcodes.hpp"

namespace wf::inspect {
namespace {

bool divides_integers(const ptx::Instruction& instruction) {
    return is_one_of(instruction, {"div", "rem"}) && !is_float(instruction.type());
}

/// Counts the thread. Returns the example to fill in, unless a lower thread has given one.
BadAccess* add_offender(BadAccesses& into, const BadAccess& access) {
    into.threads.add(access.thread);
    return into.first && into.first->thread <= access.thread ? nullptr : &into.first.emplace(access);
}

}  // namespace

sim::Interest AccessProbe::begin() {
    if (!arrays_) arrays_ = find_array_accesses(*watched.module);
    return {.accesses = true};
}

void AccessProbe::on_access(const sim::Step& step, const sim::Access& access) {
    note(found_.out_of_bounds, access.out_of_bounds, step, access);
    note(found_.misaligned, access.misaligned, step, access);
    if (access.kind != sim::Access::Kind::load) return;
    for_each_lane(good_lanes(step, access), [&](int lane) {
        if (access.region[lane] != watched.picture) return;
        const std::uint32_t last = watched.pixel(access.offset[lane] + access.size - 1);
        for (std::uint32_t pixel = watched.pixel(access.offset[lane]); pixel <= last; ++pixel)
            found_.read_pixels.add(pixel);
    });
}

void AccessProbe::note(BadAccesses& into, LaneMask lanes, const sim::Step& step, const sim::Access& access) const {
    for_each_lane(lanes, [&](int lane) {
        BadAccess* bad = add_offender(into, {watched.thread(step, lane), step.user_line, access.kind, access.size});
        if (bad == nullptr || access.region[lane] == sim::Access::no_region) return;
        const sim::Region& region = watched.regions[access.region[lane]];
        bad->memory = region.name;
        bad->space = region.space;
        bad->memory_size = region.size;
        bad->offset = access.offset[lane];
        bad->on_picture = access.region[lane] == watched.picture;
        bad->dynamic_shared =
            region.space == ptx::Space::shared && (region.variable == nullptr || region.variable->size == 0);
    });
}

bool AccessProbe::watches(const ptx::Function& /*function*/, const ptx::Instruction& instruction) {
    return divides_integers(instruction) || arrays_->contains(&instruction);
}

void AccessProbe::before(const sim::Step& step) {
    if (const auto meant = arrays_->find(step.instruction); meant != arrays_->end())
        return check_array(step, meant->second);
    found_.unflattens_index = found_.unflattens_index || unflattens(step);
}

void AccessProbe::check_array(const sim::Step& step, const ArrayAccess& meant) {
    const ptx::Operand& address = *step.instruction->address();
    const PerLane<std::uint64_t> bases = step.state->read(address.elements[0]);
    const PerLane<std::uint64_t> stacks = step.state->read(*meant.stack_pointer);
    const std::uint32_t size = step.instruction->access_size();
    const auto kind = step.instruction->opcode == "ld" ? sim::Access::Kind::load : sim::Access::Kind::store;
    for_each_lane(step.lanes, [&](int lane) {
        const std::int64_t offset =
            static_cast<std::int64_t>(bases[lane] - stacks[lane]) + address.offset - meant.start;
        if (offset >= 0 && offset <= static_cast<std::int64_t>(meant.array.array.bytes()) - size) return;
        BadAccess* bad = add_offender(found_.out_of_bounds, {watched.thread(step, lane), step.user_line, kind, size});
        if (bad == nullptr) return;
        bad->memory = meant.array.array.name;
        bad->space = ptx::Space::local;
        bad->memory_size = meant.array.array.bytes();
        bad->offset = offset;
        bad->array_element_bytes = static_cast<std::int64_t>(meant.array.array.element.bytes);
    });
}

bool AccessProbe::unflattens(const sim::Step& step) const {
    if (step.block.x != 0 || step.block.y > 1 || !divides_integers(*step.instruction)) return false;
    const auto [grid, block, shared_bytes] = watched.grid->shape;
    const int lane = std::bit_width(step.lanes) - 1;
    const Dim3 thread = index_in(block, step.warp * warp_size + lane);
    // In the top row the number is just x, which a kernel may divide by the width for reasons of its own.
    const std::uint64_t row = step.block.y * block.y + thread.y;
    const std::vector<ptx::Operand>& operands = step.instruction->operands;
    return row > 0 && step.state->read(operands[1])[lane] == row * grid.x * block.x + thread.x &&
           step.state->read(operands[2])[lane] == static_cast<std::uint64_t>(watched.layout.size.width);
}

}  // namespace wf::inspect
