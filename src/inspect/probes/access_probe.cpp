#include "inspect/probes/access_probe.hpp"

#include <algorithm>
#include <bit>
#include <utility>

#include "inspect/run/each_worker.hpp"
#include "ptx/opcodes.hpp"

namespace wf::inspect {
namespace {

/// Counts the thread. Returns the example to fill in, unless this thread or a lower one has given one.
BadAccessExample* add_offender(BadAccesses& into, ThreadId thread, int line) {
    into.threads.add(thread);
    if (into.first && into.first->thread <= thread) return nullptr;
    into.stores_of_first.clear();
    return &into.first.emplace(thread, line);
}

/// The simulator drops an access that is in bounds, too, where the memory does not allow its kind.
BadAccess::Problem why_dropped(const BadAccess& access) {
    const bool inside = access.offset >= 0 && std::cmp_less_equal(*access.offset + access.bytes, access.memory.bytes);
    if (inside && access.memory.kind == Memory::Kind::constant) return BadAccess::Problem::read_only;
    const bool local_atomic = access.memory.kind == Memory::Kind::local && access.kind == AccessKind::atomic;
    return inside && local_atomic ? BadAccess::Problem::local_atomic : BadAccess::Problem::outside;
}

}  // namespace

bool divides_integers(const ptx::Instruction& instruction) {
    return is_one_of(instruction, {"div", "rem"}) && !is_float(instruction.type());
}

void note_unflattening(const WatchedLaunch& watched, Dim3 block, Dim3 thread, std::uint64_t dividend,
                       std::uint64_t divisor, std::set<std::size_t>& unflattened) {
    const LaunchShape& shape = watched.grid->shape;
    // In the top row the number is just x, which a kernel may divide by the width for reasons of its own.
    const std::uint64_t row = block.y * shape.block.y + thread.y;
    if (row == 0 || dividend != row * shape.grid.x * shape.block.x + thread.x) return;
    for (const WatchedArray& candidate : watched.arrays)
        if (candidate.output && candidate.array->shape.size() == 2 && candidate.array->shape[1] == divisor)
            unflattened.insert(candidate.index);
}

sim::Interest AccessProbe::begin() {
    if (!arrays_) arrays_ = find_array_accesses(*watched.module);
    return {.accesses = true};
}

void AccessProbe::on_access(const sim::Step& step, const sim::Access& access) {
    note(BadAccess::Problem::outside, access.out_of_bounds, step, access);
    note(BadAccess::Problem::misaligned, access.misaligned, step, access);
    if (access.kind != AccessKind::load) return;
    const LaneMask lanes = good_lanes(step, access);
    ByteSpan* span = nullptr;
    const InitialArray* spanned = nullptr;
    for_each_lane(lanes, [&](int lane) {
        const WatchedArray& source = watched.arrays[access.region[lane]];
        if (source.array == nullptr) return;
        if (std::exchange(spanned, source.array) != source.array) span = &found_.read_spans[source.index];
        span->add({access.offset[lane], access.offset[lane]});
        if (!source.output || source.array->contents.empty()) return;
        IndexSet& read = found_.read_elements[source.index];
        source.for_each_element(access.offset[lane], access.size, [&](std::size_t element) { read.add(element); });
    });
}

void AccessProbe::note(BadAccess::Problem problem, LaneMask lanes, const sim::Step& step, const sim::Access& access) {
    BadAccesses& into = problem == BadAccess::Problem::misaligned ? found_.misaligned : found_.out_of_bounds;
    for_each_lane(lanes, [&](int lane) {
        const ThreadId thread = watched.thread(step, lane);
        const std::uint32_t region = access.region[lane];
        if (BadAccessExample* example = add_offender(into, thread, step.user_line)) {
            example->touched = watched.touched(region);
            example->access = {problem, access.kind, access.size, example->touched.memory};
            if (region != sim::Access::no_region) example->access.offset = access.offset[lane];
            if (problem == BadAccess::Problem::outside) example->access.problem = why_dropped(example->access);
        }
        if (thread == into.first->thread && access.kind != AccessKind::load && region != sim::Access::no_region &&
            watched.arrays[region].output)
            into.stores_of_first.insert(watched.arrays[region].index);
    });
}

bool AccessProbe::watches(const ptx::Function& /*function*/, const ptx::Instruction& instruction) {
    return divides_integers(instruction) || arrays_->contains(&instruction);
}

void AccessProbe::before(const sim::Step& step) {
    if (const auto meant = arrays_->find(step.instruction); meant != arrays_->end())
        return check_array(step, meant->second);
    if (!shows_unflattening(step.block) || !divides_integers(*step.instruction)) return;
    const int lane = std::bit_width(step.lanes) - 1;
    const std::vector<ptx::Operand>& operands = step.instruction->operands;
    note_unflattening(watched, step.block, index_in(watched.grid->shape.block, step.warp * warp_size + lane),
                      step.state->read(operands[1])[lane], step.state->read(operands[2])[lane], found_.unflattened);
}

void AccessProbe::check_array(const sim::Step& step, const ArrayAccess& meant) {
    const ptx::Operand& address = *step.instruction->address();
    const PerLane<std::uint64_t> bases = step.state->read(address.elements[0]);
    const PerLane<std::uint64_t> stacks = step.state->read(*meant.stack_pointer);
    const std::uint32_t size = step.instruction->access_size();
    const Array& array = meant.array.array;
    const std::size_t bytes = array.bytes();
    const auto kind = step.instruction->opcode == "ld" ? AccessKind::load : AccessKind::store;
    for_each_lane(step.lanes, [&](int lane) {
        const std::int64_t offset =
            static_cast<std::int64_t>(bases[lane] - stacks[lane]) + address.offset - meant.start;
        if (offset >= 0 && std::cmp_less_equal(offset + size, bytes)) return;
        BadAccessExample* example = add_offender(found_.out_of_bounds, watched.thread(step, lane), step.user_line);
        if (example == nullptr) return;
        example->access = {
            BadAccess::Problem::outside, kind, size, {Memory::Kind::local, array.name, "", bytes}, offset};
        example->local_array = array;
    });
}

void AccessProbe::add(const AccessProbe& other) {
    for (const auto kind : {&AccessFacts::out_of_bounds, &AccessFacts::misaligned}) {
        BadAccesses& own = found_.*kind;
        const BadAccesses& more = other.found_.*kind;
        own.threads.add(more.threads);
        if (keep_earlier(own.first, more.first, &BadAccessExample::thread)) own.stores_of_first = more.stores_of_first;
    }
    found_.unflattened.insert(other.found_.unflattened.begin(), other.found_.unflattened.end());
    for (const auto& [array, elements] : other.found_.read_elements) found_.read_elements[array].add(elements);
    for (const auto& [array, span] : other.found_.read_spans) found_.read_spans[array].add(span);
}

}  // namespace wf::inspect
