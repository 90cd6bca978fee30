#include "sim/generate/variants.hpp"

#include <algorithm>

#include "sim/run/interpreter.hpp"

namespace wf::sim {

bool Demand::is_high(const Interpreter& interpreter) {
    return count_.fetch_add(1, std::memory_order_relaxed) >= interpreter.job.options.runs_before_generating;
}

Circumstances Variants::read_inputs(Interpreter& interpreter, Arguments& arguments) const {
    const CallRows rows = interpreter.call_rows();
    std::uint64_t uniform = 0;
    for (std::size_t number = 0; const RowSlot slot : run.inputs) {
        arguments.rows[number] = rows[slot].words;
        uniform |= std::uint64_t{rows[slot].uniform()} << number++;
    }
    return {uniform, run.may_merge && !interpreter.scheduler.converged()};
}

const Variant* Variants::find(Circumstances circumstances) const {
    const Variant* variant = newest_.load(std::memory_order_acquire);
    while (variant != nullptr && variant->circumstances != circumstances) variant = variant->older;
    return variant;
}

const Variant* Variants::generate(Circumstances circumstances, std::span<const gates::AccessHabit> habits) {
    constexpr std::size_t most_variants = 24;
    // While one worker generates, the others interpret.
    const std::unique_lock lock(generating_, std::try_to_lock);
    if (!lock) return nullptr;
    const Variant* const made = find(circumstances);
    if (full_ || (made != nullptr && std::ranges::equal(made->habits, habits))) return made;
    newest_ = &variants_.emplace_back(run, circumstances, habits, newest_.load());
    demand.forget();
    full_ = variants_.size() >= most_variants;
    return newest_;
}

}  // namespace wf::sim
