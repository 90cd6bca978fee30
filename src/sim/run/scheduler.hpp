#pragma once

#include <cstdint>
#include <deque>
#include <optional>
#include <vector>

#include "sim/program.hpp"
#include "sim/run/lanes.hpp"

namespace wf::sim {

/// A call in progress, shared by the lanes that made it together.
struct CallFrame {
    CallFrame* caller = nullptr;
    const Op* call = nullptr;
    const Routine* routine = nullptr;
    std::int32_t first_row = 0;
    std::uint32_t stack_begin = 0;
    int depth = 0;
    int user_line = 0;  ///< The innermost one among the calls that led here.
    std::uint32_t lanes = 0;
    std::uint64_t serial = 0;

    std::uint32_t stack_end() const { return stack_begin + routine->stack_bytes; }
    /// Where the stack of a call from here begins: aligned for any access.
    std::uint32_t next_stack() const { return divide_up(stack_end(), 16U) * 16; }
};

/// Lanes that are at the same op of the same call.
struct LaneGroup {
    const Op* at = nullptr;
    CallFrame* frame = nullptr;
    LaneSet lanes;
};

/// Some of the lanes of one warp.
struct WarpLanes {
    std::uint32_t warp = 0;
    LaneMask mask = all_lanes;
};

/// Decides which lanes of a batch run next: those that are furthest behind, so that lanes which took different
/// branches meet again where the branches do. A function that returns an op returns the one to run next, or null if no
/// lanes are ready.
class Scheduler {
  public:
    const LaneSet& active() const { return active_; }
    const LaneSet& alive() const { return alive_; }
    const CallFrame& frame() const { return *frame_; }
    LaneGroup running(const Op& at) const { return {&at, frame_, active_}; }
    /// Every lane that has not exited is active.
    bool converged() const { return converged_; }

    const Op* start(const Routine& entry, const LaneSet& lanes);

    const Op* go_to(const Op* target) {
        const bool still_first = ready_.empty() || (ready_.back().frame == frame_ && target < ready_.back().at);
        return still_first ? target : switch_at(target);
    }
    /// Sends `leaving` to wait at `target`; `staying` are the rest of the active lanes.
    void divide(const LaneSet& staying, const LaneSet& leaving, const Op* target);
    /// Those of the active lanes wait at `target`, or at the start of `callee`. `resume` must follow.
    void send(const LaneSet& lanes, const Op* target) { make_ready({target, frame_, lanes}); }
    void send_into(const LaneSet& lanes, const Op& call, const Routine& callee);
    const Op* return_to_caller();
    const Op* exit();
    /// The active lanes wait at a barrier or a warp's sync until `release`.
    const Op* block(const Op& at);
    /// The active lanes let all others run first, until `wake`: they seem to be spinning on a lock.
    const Op* yield(const Op* target);
    const Op* resume();

    const std::vector<LaneGroup>& blocked() const { return blocked_; }
    void release(const LaneSet& lanes);
    void wake();
    bool has_yielded() const { return !yielded_.empty(); }
    /// For a shuffled launch, when no lanes are running: all lanes yield, and from now on only these are woken.
    void give_turn(WarpLanes lanes);

  private:
    const Op* switch_at(const Op* target);
    void make_ready(const LaneGroup& group);
    void note_convergence() { converged_ = ready_.empty() && blocked_.empty() && yielded_.empty(); }

    CallFrame* frame_ = nullptr;
    bool converged_ = true;
    LaneSet active_;
    LaneSet alive_;
    std::vector<LaneGroup> ready_;  ///< The last one runs first.
    std::vector<LaneGroup> blocked_;
    std::vector<LaneGroup> yielded_;
    CallFrame root_;
    std::deque<CallFrame> frames_;
    std::vector<CallFrame*> spare_frames_;
    std::uint64_t calls_ = 0;
    std::optional<WarpLanes> turn_;
};

}  // namespace wf::sim
