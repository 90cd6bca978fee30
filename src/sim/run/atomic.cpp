#include <atomic>
#include <utility>

#include "sim/run/access.hpp"
#include "sim/run/events.hpp"
#include "sim/run/interpreter.hpp"
#include "sim/run/tracking.hpp"

namespace wf::sim {
namespace {

std::uint64_t atomic_sum(Mode mode, std::uint64_t a, std::uint64_t b) {
    if (!ptx::is_float(mode.type)) return a + b;
    mode.variant = static_cast<std::uint8_t>(scalar::FloatOp::add);
    if (mode.type != ptx::Type::f16x2 && mode.type != ptx::Type::bf16x2) return scalar::float_arithmetic({a, b}, mode);
    mode.type = mode.type == ptx::Type::f16x2 ? ptx::Type::f16 : ptx::Type::bf16;
    return scalar::float_arithmetic({a >> 16, b >> 16}, mode) << 16 | scalar::float_arithmetic({a, b}, mode);
}

/// What an atomic leaves in memory.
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
    default: return old == b ? c : old;
    }
}

/// Applies one atomic instruction to memory, lane after lane.
template <typename Bits>
class AtomicUpdater {
  public:
    AtomicUpdater(Interpreter& interpreter, const Op& op)
        : interpreter_(interpreter),
          op_(op),
          adds_integers_(static_cast<Atomic>(op.mode.variant) == Atomic::add && !ptx::is_float(op.mode.type)) {
        for (std::size_t i = 0; i < op.outputs; ++i) outputs_[i] = interpreter.lane_output(op, i);
        for (std::size_t i = 0; i < op.inputs; ++i) inputs_[i] = interpreter.row(op.in[i]);
    }

    /// Returns whether memory changed.
    bool run(const CommonRegion& reach) {
        const LaneSet& active = interpreter_.scheduler.active();
        if (!reach.valid) {
            active.for_each([&](std::uint32_t lane) { give(lane, update_anywhere(lane)); });
            return changed_;
        }
        std::byte* const base = host_address(interpreter_, reach.first, 0);
        const auto cell = [&](std::uint32_t lane) { return base + (inputs_[0][lane] - reach.lowest); };
        if (interpreter_.job.memory.bytes(reach.first.region) == nullptr) {
            active.for_each([&](std::uint32_t lane) {
                give(lane,
                     update_private(*reinterpret_cast<Bits*>(cell(lane) + interpreter_.shared_starts[lane]), lane));
            });
        } else if (adds_integers_ && reach.length == 0) {
            add_together(base, active);
        } else {
            active.for_each([&](std::uint32_t lane) { give(lane, update_global(cell(lane), lane)); });
        }
        return changed_;
    }

  private:
    Bits operand(std::size_t index, std::uint32_t lane) const {
        return static_cast<Bits>(std::uint64_t{inputs_[index + 1][lane]} << 32 | inputs_[index][lane]);
    }

    void give(std::uint32_t lane, std::uint64_t old) {
        if (outputs_[0] != nullptr) outputs_[0][lane] = static_cast<Word>(old);
        if (outputs_[1] != nullptr) outputs_[1][lane] = static_cast<Word>(old >> 32);
    }

    Bits updated(Bits old, std::uint32_t lane, bool global) const {
        if (adds_integers_) return old + operand(2, lane);
        Mode mode = op_.mode;
        // The adders in the memory system flush subnormal floats; shared memory is updated by ordinary instructions.
        mode.ftz = global && mode.type == ptx::Type::f32;
        return static_cast<Bits>(
            combine(static_cast<Atomic>(mode.variant), mode, old, operand(2, lane), operand(4, lane)));
    }

    Bits update_private(Bits& cell, std::uint32_t lane) {
        const Bits old = cell;
        cell = updated(old, lane, false);
        changed_ |= cell != old;
        return old;
    }

    /// An update that changes nothing does not write, so spinning leaves the cache line shared.
    Bits update_global(std::byte* at, std::uint32_t lane) {
        const std::atomic_ref cell(*reinterpret_cast<Bits*>(at));
        Bits old = cell.load();
        for (Bits next = updated(old, lane, true); next != old; next = updated(old, lane, true)) {
            if (cell.compare_exchange_weak(old, next)) {
                changed_ = true;
                break;
            }
        }
        return old;
    }

    /// A counter that every thread adds to takes one locked instruction, rather than one for each lane.
    void add_together(std::byte* at, const LaneSet& lanes) {
        Bits total = 0;
        lanes.for_each([&](std::uint32_t lane) { total += operand(2, lane); });
        Bits running = std::atomic_ref(*reinterpret_cast<Bits*>(at)).fetch_add(total);
        lanes.for_each([&](std::uint32_t lane) { give(lane, std::exchange(running, running + operand(2, lane))); });
        changed_ = total != 0;
    }

    Bits update_anywhere(std::uint32_t lane) {
        const Place place = checked_place(interpreter_, op_, lane, Access::Kind::atomic);
        if (place.region == Access::no_region) return 0;
        std::byte* const at = host_address(interpreter_, place, lane);
        return interpreter_.job.memory.bytes(place.region) != nullptr
                   ? update_global(at, lane)
                   : update_private(*reinterpret_cast<Bits*>(at), lane);
    }

    Interpreter& interpreter_;
    const Op& op_;
    bool adds_integers_;
    bool changed_ = false;
    std::array<Word*, 2> outputs_{};
    std::array<Row, 6> inputs_;
};

}  // namespace

const Op* run_atomic(Interpreter& interpreter, const Op& op) {
    const CommonRegion reach = common_region(interpreter, op, Access::Kind::atomic);
    if (interpreter.job.interest.accesses) tell_access(interpreter, op, Access::Kind::atomic, reach);
    track_access(interpreter, op, reach, Access::Kind::atomic);
    const auto update = [&](auto bits) { return AtomicUpdater<decltype(bits)>(interpreter, op).run(reach); };
    if (op.access_size == 2) interpreter.note_poll(update(std::uint16_t{}));
    if (op.access_size == 4) interpreter.note_poll(update(std::uint32_t{}));
    if (op.access_size == 8) interpreter.note_poll(update(std::uint64_t{}));
    constexpr std::uint64_t lane_work = 8;
    interpreter.watchdog.charge(lane_work * interpreter.scheduler.active().count());
    if (reach.valid)
        interpreter.watchdog.note_store(reach.first.region, reach.first.offset, reach.first.offset + reach.length);
    return &op + 1;
}

}  // namespace wf::sim
