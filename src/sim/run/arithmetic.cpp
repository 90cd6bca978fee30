#include <cfenv>
#include <chrono>

#include "sim/run/handlers.hpp"
#include "sim/run/interpreter.hpp"

namespace wf::sim {
namespace {

const Op* give_64(Interpreter& interpreter, const Op& op, std::uint64_t value) {
    for (std::size_t i = 0; i < op.outputs; ++i) interpreter.set_output(op, i, static_cast<Word>(value >> (32 * i)));
    return &op + 1;
}

}  // namespace

const Op* run_scalar(Interpreter& interpreter, const Op& op) {
    constexpr std::uint64_t lane_work = 8;
    const auto is_uniform = [&](RowSlot slot) { return interpreter.row(slot).uniform(); };
    if (std::ranges::all_of(op.in, is_uniform)) {
        const auto input = [&](std::size_t index) { return interpreter.input_64(op, index, 0); };
        interpreter.watchdog.charge(lane_work);
        return give_64(interpreter, op, op.scalar({input(0), input(2), input(4), input(6)}, op.mode));
    }
    Word* const low = interpreter.lane_output(op, 0);
    Word* const high = op.outputs == 2 ? interpreter.lane_output(op, 1) : interpreter.spare_words.data();
    const LaneSet& active = interpreter.scheduler.active();
    for (const std::uint32_t warp : SetBits{active.warps}) {
        const std::uint32_t first = warp * warp_lanes;
        std::array<const Word*, 8> in{};
        std::ranges::transform(op.in, in.begin(), [&](RowSlot slot) { return interpreter.row(slot).warp(warp); });
        for (const std::uint32_t lane : SetBits{active.masks[warp]}) {
            const auto input = [&](std::size_t index) {
                return std::uint64_t{in[index + 1][lane]} << 32 | in[index][lane];
            };
            const std::uint64_t result = op.scalar({input(0), input(2), input(4), input(6)}, op.mode);
            low[first + lane] = static_cast<Word>(result);
            high[first + lane] = static_cast<Word>(result >> 32);
        }
    }
    interpreter.watchdog.charge(lane_work * active.count());
    return &op + 1;
}

const Op* run_rounded(Interpreter& interpreter, const Op& op) {
#ifdef FE_UPWARD  // Where it is missing, `has_rounding_modes` is false and nothing leads here.
    constexpr std::array modes{FE_TONEAREST, FE_TOWARDZERO, FE_DOWNWARD, FE_UPWARD};
    std::fesetround(modes[static_cast<std::size_t>(op.mode.rounding)]);
    op.inner(interpreter, op);
    std::fesetround(FE_TONEAREST);
#endif
    interpreter.watchdog.charge(rounding_work);
    return &op + 1;
}

const Op* run_clock(Interpreter& interpreter, const Op& op) {
    interpreter.watchdog.charge(1);
    return give_64(interpreter, op, interpreter.watchdog.spent());
}

const Op* run_timer(Interpreter& interpreter, const Op& op) {
    constexpr std::uint64_t reading_work = 16;
    interpreter.watchdog.charge(reading_work);
    return give_64(interpreter, op,
                   std::chrono::nanoseconds(std::chrono::steady_clock::now().time_since_epoch()).count());
}

const Op* run_active_mask(Interpreter& interpreter, const Op& op) {
    const LaneSet& active = interpreter.scheduler.active();
    Word* const output = interpreter.lane_output(op, 0);
    active.for_each([&](std::uint32_t lane) { output[lane] = active.masks[lane / warp_lanes]; });
    interpreter.watchdog.charge(active.count());
    return &op + 1;
}

}  // namespace wf::sim
