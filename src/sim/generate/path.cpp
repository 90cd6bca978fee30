#include "sim/generate/path.hpp"

#include <algorithm>

#include "sim/generate/fused_run.hpp"
#include "sim/generate/windows.hpp"
#include "sim/run/handlers.hpp"
#include "sim/run/interpreter.hpp"

namespace wf::sim {
namespace {

/// More would not fit the processor's cache of decoded instructions.
constexpr std::size_t most_path_ops = 320;

bool has_changed_patterns(PathHistory& history) {
    if (history.lanes < history.lanes_between_looks) return false;
    const bool changed = 8 * std::exchange(history.gathered_lanes, 0) > std::exchange(history.lanes, 0);
    if (changed) history.lanes_between_looks *= 2;
    return changed;
}

bool is_pointless(const OpRun& run) {
    return std::ranges::none_of(run.ops, [](const Op* op) { return is_access(*op) || ends_block(*op); });
}

}  // namespace

/// Interprets the ops from a path's start, and notes where the lanes go.
class PathStart::Follower {
  public:
    /// A place at which the path could end.
    struct Stop {
        std::size_t ops = 0;
        const Op* end = nullptr;
    };

    Follower(Interpreter& interpreter, const PathStart& start, bool wants_habits)
        : next(start.section_.data()),
          interpreter_(interpreter),
          context_(start.context_),
          wants_habits_(wants_habits) {}

    void follow(std::size_t most_ops, bool together) {
        for (const Op* at = next; at != nullptr && ops.size() < most_ops;) {
            PathStart* const section = at->fused != nullptr ? at->fused->path_start() : nullptr;
            if (section != nullptr && !ops.empty() && section->starts_loop_) return;
            if (section != nullptr && wants_habits_) section->demand_.forget();
            at = section != nullptr ? pass_section(section->section_) : (together ? pass_end_of_block(*at) : nullptr);
            if (at != nullptr) stops.push_back({ops.size(), at});
        }
    }

    const Op* next;  ///< What the interpreter goes on with.
    std::vector<const Op*> ops;
    std::vector<Stop> stops;
    std::vector<Window> windows;
    std::vector<gates::AccessHabit> habits;

  private:
    void step() {
        next = next->fused != nullptr ? next->fused->run_for_path(interpreter_) : next->run(interpreter_, *next);
    }

    const Op* pass_section(std::span<const Op> section) {
        for (const Op& op : section) {
            if (!is_access(op)) continue;
            while (next != &op) step();
            const Window window = window_of(interpreter_, op);
            // Stores are put off until the path's end, so no later load may depend on one.
            const bool is_usable =
                window.size != 0 && (is_store(op) || std::ranges::count(stored_, window.region) == 0);
            if (is_usable) note_access(section, op, window);
            // The section must have been entered, or the interpreter would come back to its start.
            if (is_usable || next == section.data()) step();
            if (!is_usable) return nullptr;
        }
        for (const Op& op : section) ops.push_back(&op);
        return section.data() + section.size();
    }

    void note_access(std::span<const Op> section, const Op& op, const Window& window) {
        windows.push_back(window);
        if (is_store(op)) stored_.push_back(window.region);
        if (!wants_habits_) return;
        const bool alone = std::ranges::count_if(section, [&](const Op& other) {
                               return is_access(other) && !is_store(other) && other.address_slot == op.address_slot;
                           }) == 1;
        habits.push_back({is_store(op) ? Pattern::scattered : pattern_of(interpreter_, op, window, context_.set, alone),
                          window.shared});
    }

    const Op* pass_end_of_block(const Op& last) {
        const bool is_plain_barrier = last.run == run_barrier && !context_.observed &&
                                      context_.constant_in(last.in[0]) &&
                                      static_cast<Barrier>(last.mode.variant) == Barrier::sync;
        const auto leads_on = [&](const Op* target) { return target > &last; };
        if ((last.run != run_jump && last.run != run_branch && !is_plain_barrier) ||
            !std::ranges::all_of(std::span(last.targets, last.target_count), leads_on))
            return nullptr;
        const auto lanes = interpreter_.scheduler.active().masks;
        while (next != nullptr && next <= &last) step();
        if (next == nullptr || interpreter_.scheduler.active().masks != lanes) return nullptr;
        ops.push_back(&last);
        return next;
    }

    Interpreter& interpreter_;
    const RunContext& context_;
    const bool wants_habits_;
    std::vector<std::uint32_t> stored_;  ///< Regions.
};

void PathStart::set_path(bool together, const Variants* before, const Follower& followed, std::size_t most_ops) {
    const std::scoped_lock lock(setting_);
    if (paths_.at(together) != before) return;
    for (auto stop = followed.stops.rbegin(); stop != followed.stops.rend(); ++stop) {
        if (stop->ops > most_ops) continue;
        OpRun run(context_, {followed.ops.begin(), followed.ops.begin() + static_cast<std::ptrdiff_t>(stop->ops)},
                  stop->end);
        if (is_pointless(run)) break;
        if (!run.fits()) continue;
        paths_.at(together) = &all_paths_.emplace_back(std::move(run));
        return;
    }
    // With no stop at all, its first accesses had no windows, which another launch may give them.
    if (!followed.stops.empty()) pointless_.at(together) = true;
}

/// Finds the path if there is none yet, and the windows of its accesses. Generates code for what is `wanted`.
const Op* PathStart::learn(Interpreter& interpreter, PathHistory& history, bool together, const Circumstances* wanted) {
    constexpr std::uint32_t longest_pause = 255;
    history.paused_for = std::exchange(history.pause, std::min(2 * history.pause + 1, longest_pause));
    Variants* const path = paths_.at(together);
    Follower followed(interpreter, *this, wanted != nullptr || path == nullptr);
    followed.follow(path != nullptr ? path->run.ops.size() : most_path_ops, together);
    if (path == nullptr) {
        set_path(together, nullptr, followed, most_path_ops);
        return followed.next;
    }
    if (followed.ops != path->run.ops || followed.stops.back().end != path->run.end) {
        // A path that the lanes often leave is cut short where they did.
        const auto same = std::ranges::mismatch(followed.ops, path->run.ops).in1 - followed.ops.begin();
        const bool last_differs = std::cmp_equal(same, path->run.ops.size()) || same < std::ssize(followed.ops);
        if (4 * ++history.departures > history.runs + 12)
            set_path(together, path, followed, static_cast<std::size_t>(same - (last_differs ? 1 : 0)));
        return followed.next;
    }
    history.windows = std::move(followed.windows);
    history.knows_windows = true;
    if (wanted != nullptr) path->generate(*wanted, followed.habits);
    return followed.next;
}

bool PathStart::run(Interpreter& interpreter, GeneratedState& state, const Op*& next) {
    const bool together = interpreter.scheduler.converged() && interpreter.arrivals.empty();
    if (pointless_[together].load(std::memory_order_relaxed)) return false;
    if (state.histories.size() <= number_) state.histories.resize(number_ + 1);
    PathHistory& history = state.histories[number_][together];
    Variants* const path = paths_[together].load(std::memory_order_acquire);
    if (history.path != path) history = {.path = path};
    if (history.paused_for > 0) {
        --history.paused_for;
        return false;
    }
    if (path == nullptr) {
        if (!demand_.is_high(interpreter)) return false;
        next = learn(interpreter, history, together, nullptr);
        return true;
    }

    Arguments& arguments = state.workspace.arguments;
    Circumstances circumstances = path->read_inputs(interpreter, arguments);
    circumstances.several_blocks = interpreter.batch.blocks > 1 && !interpreter.shared.empty();
    const Variant* const variant = path->find(circumstances);
    const bool wants_code = variant != nullptr
                                ? has_changed_patterns(history)
                                : !path->is_full() && (!path->has_code() || path->demand.is_high(interpreter));
    if (!wants_code && (variant == nullptr || !variant->exists())) return false;
    ++history.runs;
    if (wants_code || !history.knows_windows || !variant->run(interpreter, state.workspace, history.windows, next)) {
        next = learn(interpreter, history, together, wants_code ? &circumstances : nullptr);
        return true;
    }
    history.pause /= 2;
    history.lanes += arguments.end_lane - arguments.first_lane;
    history.gathered_lanes += arguments.gathered_lanes;
    return true;
}

}  // namespace wf::sim
