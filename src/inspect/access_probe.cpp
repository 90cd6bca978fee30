#include "inspect/access_probe.hpp"

namespace wf::inspect {

void AccessProbe::on_access(const sim::Step& step, const sim::Access& access) {
    note(found_.out_of_bounds, access.out_of_bounds, step, access);
    note(found_.misaligned, access.misaligned, step, access);
}

void AccessProbe::note(BadAccesses& into, LaneMask lanes, const sim::Step& step, const sim::Access& access) const {
    for_each_lane(lanes, [&](int lane) {
        const ThreadId thread = watched.thread(step, lane);
        into.threads.add(thread);
        if (into.first && into.first->thread <= thread) return;
        BadAccess& bad = into.first.emplace(thread, step.user_line, access.kind, access.size);
        if (access.region[lane] == sim::Access::no_region) return;
        const sim::Region& region = watched.regions[access.region[lane]];
        bad.memory = region.name;
        bad.space = region.space;
        bad.memory_size = region.size;
        bad.offset = access.offset[lane];
        bad.on_picture = access.region[lane] == watched.picture;
        bad.dynamic_shared =
            region.space == ptx::Space::shared && (region.variable == nullptr || region.variable->size == 0);
    });
}

bool AccessProbe::watches(const ptx::Function& /*function*/, const ptx::Instruction& instruction) {
    return instruction.opcode == "rem";
}

void AccessProbe::before(const sim::Step& step) {
    if (found_.unflattens_index || step.warp != 0 || !watches(*step.function, *step.instruction)) return;
    const std::uint64_t divisor = step.state->read(step.instruction->operands.back())[std::countr_zero(step.lanes)];
    found_.unflattens_index = divisor == static_cast<std::uint64_t>(watched.layout.size.width);
}

}  // namespace wf::inspect
