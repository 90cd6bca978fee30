#include "sim/generate/fused_run.hpp"

#include <algorithm>
#include <atomic>
#include <deque>
#include <mutex>

#include "sim/generate/variant.hpp"
#include "sim/generate/windows.hpp"
#include "sim/run/handlers.hpp"
#include "sim/run/interpreter.hpp"

namespace wf::sim {

/// Decides each time whether a run's code or the interpreter runs, and when to generate more code.
class FusedRun {
  public:
    FusedRun(OpRun ops, std::size_t number) : run_(std::move(ops)), number_(number) {}

    const OpRun& ops() const { return run_; }

    /// Takes over the run's first op. Whatever that did before is what this falls back on.
    void install(Op& first) {
        interpret_ =
            std::exchange(first.run, [](Interpreter& interpreter, const Op& op) { return op.fused->run(interpreter); });
        shorter_ = std::exchange(first.fused, this);
        for (const Op& op : run_.ops)
            if (FusedRun* const part = &op == &first ? shorter_ : op.fused) part->is_part_ = true;
    }

    const Op* run(Interpreter& interpreter) {
        if (!interpreter.generated) interpreter.generated = std::make_shared<GeneratedState>(interpreter);
        GeneratedState& state = *interpreter.generated;
        if (!run_.loads.empty()) return run_with_loads(interpreter, state);
        const Circumstances circumstances = gather_inputs(interpreter, state.arguments);
        const Variant* variant = find(circumstances);
        if (variant == nullptr && is_busy(interpreter)) variant = generate(circumstances, {});
        const Op* next = nullptr;
        if (variant != nullptr && variant->exists() && variant->run(interpreter, state, {}, next)) return next;
        return fall_back(interpreter);
    }

  private:
    static constexpr std::size_t most_variants = 24;
    static constexpr std::uint32_t longest_pause = 255;

    const Op* fall_back(Interpreter& interpreter) {
        return shorter_ != nullptr ? shorter_->run(interpreter) : interpret_(interpreter, run_.ops.front());
    }

    Circumstances gather_inputs(Interpreter& interpreter, Arguments& arguments) const {
        Circumstances circumstances{.merging = run_.may_merge && !interpreter.scheduler.converged()};
        for (std::size_t number = 0; const RowSlot slot : run_.inputs) {
            const Row& row = interpreter.row(slot);
            arguments.rows[number] = row.words;
            circumstances.uniform_inputs |= std::uint64_t{row.uniform()} << number++;
        }
        return circumstances;
    }

    const Variant* find(Circumstances circumstances) const {
        const Variant* variant = newest_.load(std::memory_order_acquire);
        while (variant != nullptr && variant->circumstances != circumstances) variant = variant->older;
        return variant;
    }

    /// A part of a longer run waits longer, since that one's code will mostly take its place.
    bool is_busy(const Interpreter& interpreter) {
        const bool waits_longer = is_part_ && interpreter.job.observer == nullptr;
        return !full_ && misses_.fetch_add(1, std::memory_order_relaxed) / (waits_longer ? 4 : 1) >=
                             interpreter.job.options.runs_before_generating;
    }

    const Variant* generate(Circumstances circumstances, std::vector<gates::LoadHabit> habits) {
        const std::scoped_lock lock(generating_);
        if (const Variant* made = find(circumstances); full_ || (made != nullptr && made->habits == habits))
            return made;
        newest_ = &variants_.emplace_back(run_, circumstances, std::move(habits), newest_.load());
        misses_ = 0;
        full_ = variants_.size() >= most_variants;
        return newest_;
    }

    const Op* run_with_loads(Interpreter& interpreter, GeneratedState& state) {
        // An observer is told of every access.
        if (interpreter.job.observer != nullptr) return fall_back(interpreter);
        if (state.histories.size() <= number_) state.histories.resize(number_ + 1);
        LoadHistory& history = state.histories[number_];
        if (history.paused_for > 0) {
            --history.paused_for;
            return fall_back(interpreter);
        }
        Circumstances circumstances = gather_inputs(interpreter, state.arguments);
        circumstances.several_blocks = interpreter.batch.blocks > 1 && !interpreter.shared.empty();
        const Variant* const variant = find(circumstances);
        if (variant == nullptr ? is_busy(interpreter) : has_changed_habits(history))
            return learn(interpreter, history, &circumstances);
        if (variant == nullptr || !variant->exists()) return fall_back(interpreter);

        const Op* next = nullptr;
        if (history.windows.empty() || !variant->run(interpreter, state, history.windows, next))
            return learn(interpreter, history, nullptr);
        history.pause /= 2;
        history.lanes += state.arguments.end_lane - state.arguments.first_lane;
        history.gathered_lanes += state.arguments.gathered_lanes;
        return next;
    }

    bool has_changed_habits(LoadHistory& history) const {
        if (history.lanes < history.lanes_between_looks) return false;
        const bool changed = 8 * std::exchange(history.gathered_lanes, 0) > std::exchange(history.lanes, 0);
        if (changed) history.lanes_between_looks *= 2;
        return changed && !full_;
    }

    /// Interprets the ops up to the last load, and notes where each load goes. If there are `circumstances`, it also
    /// generates code for them.
    const Op* learn(Interpreter& interpreter, LoadHistory& history, const Circumstances* circumstances) {
        history.paused_for = std::exchange(history.pause, std::min(2 * history.pause + 1, longest_pause));
        history.windows.clear();
        std::vector<gates::LoadHabit> habits;
        const Op* op = run_.ops.data();
        for (const Op* const load : run_.loads) {
            while (op != load) op = op == run_.ops.data() ? fall_back(interpreter) : op->run(interpreter, *op);
            const Window& window = history.windows.emplace_back(window_of(interpreter, *load));
            if (circumstances != nullptr)
                habits.push_back({pattern_of(interpreter, *load, window, run_.set, is_alone(load)), window.shared});
            op = run_load(interpreter, *load);
        }
        if (std::ranges::count(history.windows, 0, &Window::size) != 0) {
            history.windows.clear();
            history.paused_for = history.pause;
        } else if (circumstances != nullptr) {
            generate(*circumstances, std::move(habits));
        }
        return op;
    }

    bool is_alone(const Op* load) const {
        return std::ranges::none_of(run_.loads, [load](const Op* other) {
            return other->repeats_address && other->address_slot == load->address_slot;
        });
    }

    const OpRun run_;
    const std::size_t number_;
    Handler interpret_ = nullptr;
    FusedRun* shorter_ = nullptr;  ///< The run without loads that starts at the same op.
    bool is_part_ = false;

    std::atomic<const Variant*> newest_ = nullptr;
    std::atomic<std::uint64_t> misses_ = 0;
    std::atomic<bool> full_ = false;
    std::mutex generating_;
    std::deque<Variant> variants_;
};

namespace {

/// Generated loads fill in no `KnownAddresses`, so later accesses of the block must not rely on theirs.
void forget_addresses(const OpRun& run, std::span<Op> later) {
    std::array<bool, address_slots> unknown{};
    for (const Op* const load : run.loads) unknown.at(load->address_slot) = true;
    for (Op& op : later) {
        if (std::exchange(unknown.at(op.address_slot), false)) op.repeats_address = false;
        if (op.cost != 0) return;
    }
}

void fuse_routine(DecodedKernel& program, Routine& routine, InstructionSet set) {
    const auto first_new = static_cast<std::ptrdiff_t>(program.fused_runs.size());
    for (const bool takes_loads : {false, true}) {
        for (std::size_t at = 0; at < routine.ops.size();) {
            OpRun run(program, routine, &routine.ops[at], set, takes_loads);
            const std::size_t end = at + std::max<std::size_t>(run.ops.size(), 1);
            if (takes_loads ? !run.loads.empty() : !run.ops.empty())
                program.fused_runs.push_back(std::make_shared<FusedRun>(std::move(run), program.fused_runs.size()));
            at = end;
        }
    }
    for (const auto& fused : std::span(program.fused_runs.begin() + first_new, program.fused_runs.end())) {
        const OpRun& run = fused->ops();
        const auto at = static_cast<std::size_t>(run.ops.data() - routine.ops.data());
        if (!run.loads.empty()) forget_addresses(run, std::span(routine.ops).subspan(at + run.ops.size()));
        fused->install(routine.ops[at]);
    }
}

}  // namespace

void fuse_runs(DecodedKernel& program) {
    if (const std::optional<InstructionSet> set = generated_instruction_set())
        for (Routine& routine : program.routines) fuse_routine(program, routine, *set);
}

}  // namespace wf::sim
