#include <cfenv>
#include <chrono>

#include "sim/run/handlers.hpp"
#include "sim/run/machine.hpp"

namespace wf::sim {
namespace {

const Op* give_64(Machine& machine, const Op& op, std::uint64_t value) {
    for (std::size_t i = 0; i < op.outputs; ++i) machine.set_output(op, i, static_cast<Word>(value >> (32 * i)));
    return &op + 1;
}

}  // namespace

const Op* run_scalar(Machine& machine, const Op& op) {
    constexpr std::uint64_t lane_work = 8;
    std::array<Row, 8> in;
    bool uniform = true;
    for (std::size_t i = 0; i < op.inputs; ++i) {
        in[i] = machine.row(op.in[i]);
        uniform = uniform && in[i].uniform();
    }
    const auto compute = [&](std::uint32_t lane) {
        const auto input = [&](std::size_t i) {
            return i < op.inputs ? std::uint64_t{in[i + 1][lane]} << 32 | in[i][lane] : 0;
        };
        return op.scalar({input(0), input(2), input(4), input(6)}, op.mode);
    };
    if (uniform) {
        machine.watchdog.charge(lane_work);
        return give_64(machine, op, compute(0));
    }
    Word* const low = machine.lane_output(op, 0);
    Word* const high = op.outputs == 2 ? machine.lane_output(op, 1) : nullptr;
    for (std::size_t i = 0; i < op.inputs; ++i) in[i] = machine.row(op.in[i]);
    machine.scheduler.active().for_each([&](std::uint32_t lane) {
        const std::uint64_t result = compute(lane);
        low[lane] = static_cast<Word>(result);
        if (high != nullptr) high[lane] = static_cast<Word>(result >> 32);
    });
    machine.watchdog.charge(lane_work * machine.scheduler.active().count());
    return &op + 1;
}

const Op* run_rounded(Machine& machine, const Op& op) {
    constexpr std::array modes{FE_TONEAREST, FE_TOWARDZERO, FE_DOWNWARD, FE_UPWARD};
    constexpr std::uint64_t switching_work = 24;
    std::fesetround(modes[static_cast<std::size_t>(op.mode.rounding)]);
    op.inner(machine, op);
    std::fesetround(FE_TONEAREST);
    machine.watchdog.charge(switching_work);
    return &op + 1;
}

const Op* run_clock(Machine& machine, const Op& op) {
    machine.watchdog.charge(1);
    return give_64(machine, op, machine.watchdog.spent());
}

const Op* run_timer(Machine& machine, const Op& op) {
    constexpr std::uint64_t reading_work = 16;
    machine.watchdog.charge(reading_work);
    return give_64(machine, op, std::chrono::nanoseconds(std::chrono::steady_clock::now().time_since_epoch()).count());
}

const Op* run_active_mask(Machine& machine, const Op& op) {
    const LaneSet& active = machine.scheduler.active();
    Word* const output = machine.lane_output(op, 0);
    active.for_each([&](std::uint32_t lane) { output[lane] = active.masks[lane / warp_lanes]; });
    machine.watchdog.charge(active.count());
    return &op + 1;
}

}  // namespace wf::sim
