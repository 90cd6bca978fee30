#pragma once

#include <array>
#include <atomic>
#include <deque>
#include <mutex>
#include <vector>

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
    std::uint32_t pause = 0;  ///< How often the path is left out after its code has failed.
    std::uint32_t paused_for = 0;
    std::uint64_t runs = 0;
    std::uint64_t departures = 0;  ///< How often some lanes went another way.
    std::uint64_t lanes = 0;       ///< Since the patterns of its loads were last looked at.
    std::uint64_t gathered_lanes = 0;
    std::uint64_t lanes_between_looks = 8 * max_batch_lanes;
};

/// What `Interpreter::generated` holds.
struct GeneratedState {
    explicit GeneratedState(const Interpreter& interpreter) : workspace(interpreter) {}

    Workspace workspace;
    std::vector<std::array<PathHistory, 2>> histories;  ///< For each `PathStart`.
};

/// A section of a block, as `end_of_section` finds it, and the paths that start with it.
class PathStart {
  public:
    PathStart(const RunContext& context, std::span<const Op> section, std::size_t number, bool starts_loop)
        : context_(context), section_(section), number_(number), starts_loop_(starts_loop) {}

    /// False if it has run nothing.
    bool run(Interpreter& interpreter, GeneratedState& state, const Op*& next);

  private:
    class Follower;

    const Op* learn(Interpreter& interpreter, PathHistory& history, bool together, const Circumstances* wanted);
    void set_path(bool together, const Variants* before, const Follower& followed, std::size_t most_ops);

    const RunContext context_;
    const std::span<const Op> section_;
    const std::size_t number_;
    const bool starts_loop_;

    // While other lanes wait, and while none do.
    std::array<std::atomic<Variants*>, 2> paths_{};
    std::array<std::atomic<bool>, 2> pointless_{};  ///< The path would be only arithmetic.
    Demand demand_;
    std::mutex setting_;
    std::deque<Variants> all_paths_;
};

}  // namespace wf::sim
