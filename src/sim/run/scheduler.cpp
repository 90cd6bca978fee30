#include "sim/run/scheduler.hpp"

#include "sim/run/handlers.hpp"

namespace wf::sim {
namespace {

/// Compares where two groups are within the innermost call that they share.
bool is_behind(const LaneGroup& a, const LaneGroup& b) {
    struct Place {
        const CallFrame* frame;
        const Op* at;
        std::uint64_t inner_call = ~std::uint64_t{0};
    };
    Place first{a.frame, a.at};
    Place second{b.frame, b.at};
    while (first.frame != second.frame) {
        Place& deeper = first.frame->depth > second.frame->depth ? first : second;
        deeper = {deeper.frame->caller, deeper.frame->call, deeper.frame->serial};
    }
    return first.at != second.at ? first.at < second.at : first.inner_call < second.inner_call;
}

}  // namespace

const Op* Scheduler::start(const Routine& entry, const LaneSet& lanes) {
    ready_.clear();
    blocked_.clear();
    yielded_.clear();
    spare_frames_.clear();
    turn_.reset();
    for (CallFrame& frame : frames_) spare_frames_.push_back(&frame);
    root_ = {.routine = &entry};
    frame_ = &root_;
    active_ = alive_ = lanes;
    converged_ = true;
    return entry.ops.data();
}

void Scheduler::make_ready(const LaneGroup& group) {
    // Lanes with nothing left to do leave now, so that the rest count as converged.
    if (group.at->run == run_exit) return alive_.remove(group.lanes);
    auto place = ready_.end();
    while (place != ready_.begin() && !is_behind(group, place[-1])) {
        --place;
        if (place->at == group.at && place->frame == group.frame) return place->lanes.add(group.lanes);
    }
    ready_.insert(place, group);
}

const Op* Scheduler::switch_at(const Op* target) {
    if (const LaneGroup& next = ready_.back(); next.at == target && next.frame == frame_) {
        active_.add(next.lanes);
        ready_.pop_back();
        note_convergence();
        return target;
    }
    send(active_, target);
    return resume();
}

const Op* Scheduler::resume() {
    if (ready_.empty()) return nullptr;
    const Op* const next = ready_.back().at;
    frame_ = ready_.back().frame;
    active_ = ready_.back().lanes;
    ready_.pop_back();
    note_convergence();
    return next;
}

void Scheduler::divide(const LaneSet& staying, const LaneSet& leaving, const Op* target) {
    send(leaving, target);
    active_ = staying;
    note_convergence();
}

void Scheduler::send_into(const LaneSet& lanes, const Op& call, const Routine& callee) {
    if (spare_frames_.empty()) spare_frames_.push_back(&frames_.emplace_back());
    CallFrame* const frame = spare_frames_.back();
    spare_frames_.pop_back();
    *frame = {.caller = frame_,
              .call = &call,
              .routine = &callee,
              .first_row = frame_->first_row + frame_->routine->rows,
              .stack_begin = frame_->next_stack(),
              .depth = frame_->depth + 1,
              .user_line = call.site->line != 0 ? call.site->line : frame_->user_line,
              .lanes = lanes.count(),
              .serial = ++calls_};
    make_ready({callee.ops.data(), frame, lanes});
}

const Op* Scheduler::return_to_caller() {
    CallFrame* const finished = frame_;
    finished->lanes -= active_.count();
    if (finished->lanes == 0) spare_frames_.push_back(finished);
    frame_ = finished->caller;
    return go_to(finished->call->targets[0]);
}

const Op* Scheduler::exit() {
    if (converged_) {
        alive_ = {};
    } else {
        alive_.remove(active_);
    }
    return resume();
}

const Op* Scheduler::block(const Op& at) {
    blocked_.push_back(running(at));
    return resume();
}

const Op* Scheduler::yield(const Op* target) {
    yielded_.push_back(running(*target));
    return resume();
}

void Scheduler::release(const LaneSet& lanes) {
    for (LaneGroup& group : blocked_) {
        LaneGroup freed{group.at->targets[0], group.frame, group.lanes};
        group.lanes.remove(lanes);
        freed.lanes.remove(group.lanes);
        if (!freed.lanes.empty()) make_ready(freed);
    }
    std::erase_if(blocked_, [](const LaneGroup& group) { return group.lanes.empty(); });
}

void Scheduler::wake() {
    if (!turn_) {
        for (const LaneGroup& group : yielded_) make_ready(group);
        return yielded_.clear();
    }
    for (LaneGroup& group : yielded_) {
        const LaneMask lanes = group.lanes.masks[turn_->warp] & turn_->mask;
        if (lanes == 0) continue;
        LaneGroup woken{group.at, group.frame};
        woken.lanes.add(turn_->warp, lanes);
        group.lanes.remove(woken.lanes);
        make_ready(woken);
    }
    std::erase_if(yielded_, [](const LaneGroup& group) { return group.lanes.empty(); });
}

void Scheduler::give_turn(WarpLanes lanes) {
    yielded_.insert(yielded_.end(), ready_.begin(), ready_.end());
    ready_.clear();
    turn_ = lanes;
    wake();
}

}  // namespace wf::sim
