#include "sim/generate/follower.hpp"

#include <algorithm>

#include "sim/generate/fused_run.hpp"
#include "sim/generate/path.hpp"
#include "sim/generate/windows.hpp"
#include "sim/run/handlers.hpp"
#include "sim/run/interpreter.hpp"

namespace wf::sim {
namespace {

class Follower {
  public:
    Follower(Interpreter& interpreter, const RunContext& context, PathKind kind, bool for_code, FollowedPath& followed)
        : interpreter_(interpreter), context_(context), kind_(kind), for_code_(for_code), path_(followed) {}

    void follow(std::size_t most_ops) {
        for (const Op* at = path_.next; at != nullptr && path_.ops.size() < most_ops;) {
            PathStart* const start = at->fused != nullptr ? at->fused->path_start() : nullptr;
            if (start != nullptr && start->starts_loop && !path_.ops.empty() && kind_ != PathKind::turning) return;
            if (start != nullptr && for_code_) start->forget_demand();
            at = start != nullptr ? pass_section(start->section) : pass_end_of_block(*at);
            if (at == nullptr) return;
            path_.stops.push_back({path_.ops.size(), at});
            // What was stored is about to be loaded. A path from here meets any loop at its first turn.
            if (path_.ops.back()->run == run_barrier && !stored_.empty()) return;
        }
    }

  private:
    void step() {
        const Op& op = *path_.next;
        path_.next = op.fused != nullptr ? op.fused->run_for_path(interpreter_) : op.run(interpreter_, op);
    }

    /// Returns the op after it, or null if the path cannot have it. So does `pass_end_of_block`.
    const Op* pass_section(std::span<const Op> section) {
        for (const Op& op : section) {
            if (!is_access(op)) continue;
            while (path_.next != &op) step();
            const Window window = window_of(interpreter_, op);
            // Stores are put off until the path's end, so no later load may depend on one.
            if (window.size == 0 || (!is_store(op) && std::ranges::count(stored_, window.region) != 0)) {
                // The interpreter must not come back to where it was.
                if (path_.next == section.data() && path_.ops.empty()) step();
                return nullptr;
            }
            note_access(section, op, window);
            step();
        }
        for (const Op& op : section) path_.ops.push_back(&op);
        return section.data() + section.size();
    }

    void note_access(std::span<const Op> section, const Op& op, const Window& window) {
        path_.windows.push_back(window);
        if (is_store(op)) stored_.push_back(window.region);
        if (!for_code_) return;
        const auto shares_address = [&](const Op& other) {
            return is_access(other) && !is_store(other) && other.repeats_address &&
                   other.address_slot == op.address_slot;
        };
        const bool alone = std::ranges::none_of(section, shares_address);
        path_.habits.push_back(
            {is_store(op) ? Pattern::scattered : pattern_of(interpreter_, op, window, context_.set, alone),
             window.shared});
    }

    const Op* pass_end_of_block(const Op& last) {
        const bool is_plain_barrier = last.run == run_barrier && context_.constant_in(last.in[0]) &&
                                      context_.constant_in(last.in[1]) &&
                                      static_cast<Barrier>(last.mode.variant) == Barrier::sync;
        const bool may_turn = std::ranges::any_of(std::span(last.targets, last.target_count),
                                                  [&](const Op* target) { return target <= &last; });
        if ((last.run != run_jump && last.run != run_branch && !is_plain_barrier) || kind_ == PathKind::in_block ||
            (may_turn && kind_ != PathKind::turning))
            return nullptr;
        const auto lanes = interpreter_.scheduler.active().masks;
        // Generated code may take the branch as it ends.
        for (const Op* from = nullptr; from != &last && path_.next > from && path_.next <= &last; step())
            from = path_.next;
        if (path_.next == nullptr || interpreter_.scheduler.active().masks != lanes ||
            (may_turn && last.run == run_branch && !interpreter_.row(last.in[0]).uniform()))
            return nullptr;
        path_.ops.push_back(&last);
        return path_.next;
    }

    Interpreter& interpreter_;
    const RunContext& context_;
    const PathKind kind_;
    const bool for_code_;
    FollowedPath& path_;
    std::vector<std::uint32_t> stored_;  ///< Regions.
};

}  // namespace

FollowedPath follow_path(Interpreter& interpreter, const PathStart& start, PathKind kind, std::size_t most_ops,
                         bool for_code) {
    FollowedPath followed{.next = start.section.data()};
    Follower(interpreter, start.context, kind, for_code, followed).follow(most_ops);
    return followed;
}

}  // namespace wf::sim
