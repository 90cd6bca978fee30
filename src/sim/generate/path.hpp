#pragma once

#include <array>
#include <atomic>
#include <deque>
#include <mutex>
#include <vector>

#include "sim/generate/follower.hpp"
#include "sim/generate/variants.hpp"

// A path is the longest run that code is generated for. It is found by following the lanes once: through loads and
// stores and, while no other lanes wait, through the branches that they all take the same way. Its code checks that
// they do so again, and that each access stays in the memory that it reached then.

namespace wf::sim {

/// What one worker has learnt about a path.
struct PathHistory {
    const Variants* path = nullptr;
    std::vector<Window> windows;  ///< One for each access, once they are known.
    bool knows_windows = false;
    bool went_other_way = false;  ///< Last time, at a branch whose predicate was uniform.
    std::uint32_t pause = 0;      ///< How often the path is left out after its code has failed.
    std::uint32_t paused_for = 0;
    std::uint64_t runs = 0;
    std::uint64_t departures = 0;  ///< How often the lanes were seen to leave it.
    std::uint64_t lanes = 0;       ///< Since the patterns of its loads were last looked at.
    std::uint64_t gathered_lanes = 0;
    std::uint64_t lanes_between_looks = 8 * max_batch_lanes;
};

/// What `Interpreter::generated` holds.
struct GeneratedState {
    explicit GeneratedState(const Interpreter& interpreter) : workspace(interpreter) {}

    Workspace workspace;
    std::vector<std::array<PathHistory, path_kinds>> histories;  ///< For each `PathStart`.
};

/// A section of a block, as `end_of_section` finds it, and the path of each kind that starts with it.
class PathStart {
  public:
    PathStart(const RunContext& from, std::span<const Op> ops, std::size_t number, bool is_loop_start)
        : context(from), section(ops), starts_loop(is_loop_start), number_(number) {}

    /// False if it has run nothing.
    bool run(Interpreter& interpreter, GeneratedState& state, const Op*& next);
    /// Another path's code is about to take its place.
    void forget_demand();

    const RunContext context;
    const std::span<const Op> section;
    const bool starts_loop;

  private:
    struct Choice {
        std::atomic<Variants*> path = nullptr;
        std::atomic<bool> pointless = false;  ///< A simpler kind of run does the same.
        Demand demand;
    };

    Choice& choice_of(PathKind kind) { return choices_[static_cast<std::size_t>(kind)]; }
    bool try_path(Interpreter& interpreter, GeneratedState& state, PathKind kind, const Op*& next);
    const Op* learn(Interpreter& interpreter, PathHistory& history, PathKind kind, const Circumstances* wanted);
    void set_path(PathKind kind, const Variants* before, const FollowedPath& followed, std::size_t most_ops);

    const std::size_t number_;
    std::array<Choice, path_kinds> choices_;
    std::mutex setting_;
    std::deque<Variants> paths_;
};

}  // namespace wf::sim
