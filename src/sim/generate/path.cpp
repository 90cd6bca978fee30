#include "sim/generate/path.hpp"

#include <algorithm>
#include <ranges>
#include <utility>

#include "sim/generate/fused_run.hpp"
#include "sim/run/interpreter.hpp"

namespace wf::sim {
namespace {

/// More would not fit the processor's cache of decoded instructions.
constexpr std::size_t most_path_ops = 800;

bool has_changed_patterns(PathHistory& history) {
    if (history.lanes < history.lanes_between_looks) return false;
    const bool changed = 8 * std::exchange(history.gathered_lanes, 0) > std::exchange(history.lanes, 0);
    if (changed) history.lanes_between_looks *= 2;
    return changed;
}

bool is_pointless(const OpRun& run, PathKind kind) {
    if (kind == PathKind::turning) return run.turns == 0;
    return std::ranges::none_of(run.ops, [](const Op* op) { return is_access(*op) || ends_block(*op); });
}

/// How many of the path's ops the lanes can be trusted to run.
std::size_t common_ops(const FollowedPath& followed, const OpRun& path) {
    const auto same =
        static_cast<std::size_t>(std::ranges::mismatch(followed.ops, path.ops).in1 - followed.ops.begin());
    const bool took_other_side = same == path.ops.size() || same < followed.ops.size();
    return took_other_side ? same - 1 : same;
}

}  // namespace

void PathStart::forget_demand() {
    for (Choice& choice : choices_) choice.demand.forget();
}

void PathStart::set_path(PathKind kind, const Variants* before, const FollowedPath& followed, std::size_t most_ops) {
    const std::scoped_lock lock(setting_);
    Choice& choice = choice_of(kind);
    // With no stop at all, its first accesses had no windows, which another launch may give them.
    if (choice.path != before || followed.stops.empty()) return;
    // A path that is cut short in a loop should end where it can start again.
    const bool is_cut = followed.ops.size() >= most_ops || !has_room_for(followed.ops);
    const auto can_end_at = [&](const Op* end) {
        return kind != PathKind::turning || !is_cut ||
               (end->fused != nullptr && end->fused->path_start() != nullptr && end->fused->path_start()->starts_loop);
    };
    for (const auto [length, end] : std::views::reverse(followed.stops)) {
        const std::span ops = std::span(followed.ops).first(length);
        if (length > most_ops || !can_end_at(end) || !has_room_for(ops)) continue;
        OpRun run(context, {ops.begin(), ops.end()}, end);
        if (is_pointless(run, kind)) break;
        if (std::max(run.inputs.size(), run.outputs.size()) > most_run_rows) continue;
        choice.path = &paths_.emplace_back(std::move(run));
        return;
    }
    choice.pointless = true;
}

/// Finds the path if there is none yet, and the windows of its accesses. Generates code for what is `wanted`.
const Op* PathStart::learn(Interpreter& interpreter, PathHistory& history, PathKind kind, const Circumstances* wanted) {
    constexpr std::uint32_t longest_pause = 255;
    history.paused_for = std::exchange(history.pause, std::min(2 * history.pause + 1, longest_pause));
    Variants* const path = choice_of(kind).path;
    FollowedPath followed = follow_path(interpreter, *this, kind,
                                        path != nullptr ? path->run.ops.size() : most_path_ops, wanted != nullptr);
    if (path == nullptr) {
        set_path(kind, nullptr, followed, most_path_ops);
    } else if (followed.ops == path->run.ops && followed.stops.back().end == path->run.end) {
        history.windows = std::move(followed.windows);
        history.knows_windows = true;
        if (wanted != nullptr) path->generate(*wanted, followed.habits);
    } else if (4 * ++history.departures > history.runs + 12) {
        // A path that the lanes often leave is cut short where they did.
        set_path(kind, path, followed, common_ops(followed, path->run));
    }
    return followed.next;
}

bool PathStart::try_path(Interpreter& interpreter, GeneratedState& state, PathKind kind, const Op*& next) {
    Choice& choice = choice_of(kind);
    if (choice.pointless.load(std::memory_order_relaxed)) return false;
    if (state.histories.size() <= number_) state.histories.resize(number_ + 1);
    PathHistory& history = state.histories[number_][static_cast<std::size_t>(kind)];
    Variants* const path = choice.path.load(std::memory_order_acquire);
    if (history.path != path) history = {.path = path};
    if (history.paused_for > 0) {
        --history.paused_for;
        return false;
    }
    if (path == nullptr) {
        if (!choice.demand.is_high(interpreter)) return false;
        next = learn(interpreter, history, kind, nullptr);
        return true;
    }

    Arguments& arguments = state.workspace.arguments;
    Circumstances circumstances = path->read_inputs(interpreter, arguments);
    circumstances.several_blocks = interpreter.batch.blocks > 1 && !interpreter.shared.empty();
    const Variant* const variant = path->find(circumstances);
    const bool wants_code =
        !path->is_full() &&
        (variant != nullptr ? has_changed_patterns(history) : !path->has_code() || path->demand.is_high(interpreter));
    if (!wants_code && (variant == nullptr || !variant->can_run(interpreter))) return false;
    ++history.runs;
    const Ending ending = wants_code || !history.knows_windows
                              ? Ending::failed
                              : variant->run(interpreter, state.workspace, history.windows, next);
    if (ending == Ending::done) {
        history.went_other_way = false;
        history.pause /= 2;
        history.lanes += arguments.end_lane - arguments.first_lane;
        history.gathered_lanes += arguments.gathered_lanes;
        return true;
    }
    // Every loop ends at last, and its last few turns are left to a shorter path.
    if (kind == PathKind::turning && ending == Ending::other_way && !std::exchange(history.went_other_way, true)) {
        history.paused_for = static_cast<std::uint32_t>(std::ranges::count(path->run.ops, section.data()) - 1);
        return false;
    }
    next = learn(interpreter, history, kind, wants_code ? &circumstances : nullptr);
    return true;
}

bool PathStart::run(Interpreter& interpreter, GeneratedState& state, const Op*& next) {
    if (!interpreter.scheduler.converged() || !interpreter.arrivals.empty())
        return try_path(interpreter, state, PathKind::in_block, next);
    return try_path(interpreter, state, PathKind::turning, next) ||
           try_path(interpreter, state, PathKind::forward, next);
}

}  // namespace wf::sim
