#pragma once

#include <functional>
#include <memory>
#include <optional>
#include <vector>

#include "inspect/run/probe.hpp"

namespace wf::inspect {

enum class BlockOrder : bool {
    in_order,
    any,  ///< It is known that no block of a launch uses what another stores, nor stores where another does.
};

/// Of two examples from different blocks, keeps the one that a run in order would have met first.
template <typename Example, typename ThreadOf>
bool keep_earlier(std::optional<Example>& kept, const std::optional<Example>& other, ThreadOf thread_of) {
    if (!other || (kept && std::invoke(thread_of, *kept) < std::invoke(thread_of, *other))) return false;
    kept = other;
    return true;
}

/// Lets probes that watch one block at a time do so on every core. A `Watcher` has `add(other)`, which takes in what
/// another has seen as if it had watched those blocks too.
template <typename Watcher>
class EachWorker final : public Probe {
  public:
    /// The arguments are for each watcher's constructor. Wrap references in `std::ref`.
    template <typename... Arguments>
    explicit EachWorker(BlockOrder order, Arguments... arguments)
        : order_(order), make_watcher_([=] { return std::make_unique<Watcher>(arguments...); }) {
        watchers_.push_back(make_watcher_());
    }

    /// Call it after the run.
    Watcher& joined() {
        for (; watchers_.size() > 1; watchers_.pop_back()) watchers_.front()->add(*watchers_.back());
        return *watchers_.front();
    }

    bool watches(const ptx::Function& function, const ptx::Instruction& instruction) override {
        bool wanted = false;
        for (const auto& watcher : watchers_) wanted = watcher->watches(function, instruction);
        return wanted;
    }
    void end_launch() override {
        for (const auto& watcher : watchers_) watcher->end_launch();
    }
    void begin_block(int worker, Dim3 block) override { of(worker).begin_block(worker, block); }
    void end_block(int worker, Dim3 block) override { of(worker).end_block(worker, block); }
    void on_line(const sim::Step& step, std::uint32_t count) override { of(step.worker).on_line(step, count); }
    void before(const sim::Step& step) override { of(step.worker).before(step); }
    void after(const sim::Step& step) override { of(step.worker).after(step); }
    void on_branch(const sim::Step& step, LaneMask taken) override { of(step.worker).on_branch(step, taken); }
    void on_call(const sim::Step& step, const ptx::Function& callee) override { of(step.worker).on_call(step, callee); }
    void on_return(const sim::Step& step) override { of(step.worker).on_return(step); }
    void on_access(const sim::Step& step, const sim::Access& access) override {
        of(step.worker).on_access(step, access);
    }
    void on_sync(const sim::Step& step, const sim::Sync& sync) override { of(step.worker).on_sync(step, sync); }
    void on_barrier_release(int worker, Dim3 block, std::uint32_t barrier) override {
        of(worker).on_barrier_release(worker, block, barrier);
    }

  private:
    sim::Interest begin() override {
        const bool parallel = order_ == BlockOrder::any;
        while (parallel && std::ssize(watchers_) < watched.workers) watchers_.push_back(make_watcher_());
        sim::Interest interest;
        for (const auto& watcher : watchers_) interest = watcher->attach(watched);
        interest.parallel = parallel;
        return interest;
    }

    Watcher& of(int worker) { return *watchers_[order_ == BlockOrder::any ? worker : 0]; }

    BlockOrder order_;
    std::function<std::unique_ptr<Watcher>()> make_watcher_;
    std::vector<std::unique_ptr<Watcher>> watchers_;
};

}  // namespace wf::inspect
