#include <atomic>
#include <bit>
#include <cmath>

#include "sim/run/access.hpp"
#include "sim/run/events.hpp"
#include "sim/run/machine.hpp"

namespace wf::sim {
namespace {

std::uint64_t atomic_sum(Mode mode, std::uint64_t a, std::uint64_t b) {
    if (!ptx::is_float(mode.type)) return a + b;
    mode.variant = static_cast<std::uint8_t>(scalar::FloatOp::add);
    if (mode.type != ptx::Type::f16x2 && mode.type != ptx::Type::bf16x2) return scalar::float_arithmetic({a, b}, mode);
    mode.type = mode.type == ptx::Type::f16x2 ? ptx::Type::f16 : ptx::Type::bf16;
    return scalar::float_arithmetic({a >> 16, b >> 16}, mode) << 16 | scalar::float_arithmetic({a, b}, mode);
}

/// Returns the old value. An update that changes nothing does not write, so spinning leaves the cache line shared.
template <typename Bits, typename Update>
std::uint64_t update_atomically(std::byte* at, bool& changed, Update update) {
    const std::atomic_ref cell(*reinterpret_cast<Bits*>(at));
    Bits old = cell.load();
    while (true) {
        const auto updated = static_cast<Bits>(update(old));
        if (updated == old) return old;
        if (cell.compare_exchange_weak(old, updated)) {
            changed = true;
            return old;
        }
    }
}

std::uint64_t update_lane(Machine& machine, const Op& op, Place place, std::uint32_t lane, bool& changed) {
    const bool global = machine.job.memory.bytes(place.region) != nullptr;
    Mode mode = op.mode;
    // The adders in the memory system flush subnormal floats; shared memory is updated by ordinary instructions.
    mode.ftz = global && mode.type == ptx::Type::f32;
    const std::uint64_t b = machine.input_64(op, 2, lane);
    const std::uint64_t c = machine.input_64(op, 4, lane);
    const auto update = [&](std::uint64_t old) { return combine(static_cast<Atomic>(mode.variant), mode, old, b, c); };
    if (global) {
        std::byte* const at = host_address(machine, place, lane);
        if (op.access_size == 2) return update_atomically<std::uint16_t>(at, changed, update);
        if (op.access_size == 4) return update_atomically<std::uint32_t>(at, changed, update);
        return update_atomically<std::uint64_t>(at, changed, update);
    }
    std::uint64_t old = 0;
    read_place(machine, place, lane, std::as_writable_bytes(std::span(&old, 1)).first(op.access_size));
    const std::uint64_t updated = update(old) & ~std::uint64_t{0} >> (64 - 8 * op.access_size);
    write_place(machine, place, lane, std::as_bytes(std::span(&updated, 1)).first(op.access_size));
    changed = changed || updated != old;
    return old;
}

}  // namespace

std::uint64_t combine(Atomic operation, Mode mode, std::uint64_t old, std::uint64_t b, std::uint64_t c) {
    const auto below = [&] {
        if (!ptx::is_signed(mode.type)) return old < b;
        return static_cast<std::int64_t>(extended(old, mode.type)) < static_cast<std::int64_t>(extended(b, mode.type));
    };
    switch (operation) {
    case Atomic::add: return atomic_sum(mode, old, b);
    case Atomic::min: return below() ? old : b;
    case Atomic::max: return below() ? b : old;
    case Atomic::inc: return old >= b ? 0 : old + 1;
    case Atomic::dec: return old == 0 || old > b ? b : old - 1;
    case Atomic::bit_and: return old & b;
    case Atomic::bit_or: return old | b;
    case Atomic::bit_xor: return old ^ b;
    case Atomic::exch: return b;
    default: return old == extended(b, mode.type) ? c : old;
    }
}

const Op* run_atomic(Machine& machine, const Op& op) {
    if (machine.job.interest.accesses) tell_access(machine, op, Access::Kind::atomic);
    const Reach reach = reach_of(machine, op, Access::Kind::atomic);
    std::array<Word*, 2> outputs{};
    for (std::size_t i = 0; i < op.outputs; ++i) outputs[i] = machine.lane_output(op, i);
    const Row low = machine.row(op.in[0]);
    bool changed = false;
    machine.scheduler.active().for_each([&](std::uint32_t lane) {
        constexpr std::uint64_t lane_work = 16;
        machine.watchdog.charge(lane_work);
        const Place place = reach.valid ? Place{reach.first.region, reach.first.offset + (low[lane] - reach.lowest)}
                                        : checked_place(machine, op, lane, Access::Kind::atomic);
        const std::uint64_t old =
            place.region == Access::no_region ? 0 : update_lane(machine, op, place, lane, changed);
        for (std::size_t i = 0; i < op.outputs; ++i) outputs[i][lane] = static_cast<Word>(old >> (32 * i));
    });
    if (reach.valid)
        machine.watchdog.note_store(reach.first.region, reach.first.offset, reach.first.offset + reach.length);
    machine.note_poll(changed);
    return &op + 1;
}

}  // namespace wf::sim
