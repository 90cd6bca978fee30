#pragma once

#include <memory>
#include <optional>
#include <span>
#include <vector>

#include "inspect/run/probe.hpp"

namespace wf::inspect {

/// Which blocks of a launch are watched, and how they run.
struct BlockChoice {
    std::vector<std::uint64_t> blocks;  ///< Numbered with x first. If there are none, all of them.
    /// One block runs at a time, in the same order in every run. Those before a single chosen one run too.
    bool in_turn = false;
};

/// The simulator's one observer, which passes each event to the probes that asked for its kind.
class ProbeDispatcher final : public sim::Observer {
  public:
    /// The sequence and the probes must outlive it.
    ProbeDispatcher(const LaunchSequence& sequence, std::span<Probe* const> probes)
        : sequence_(sequence), numbering_(sequence), probes_(probes) {}

    /// Those of the sequence's arrays, before the first launch.
    void set_buffers(std::span<const std::unique_ptr<Buffer>> buffers) { buffers_ = buffers; }
    /// For a caller that makes the launches itself: the next is that one, and those probes watch it, texels and all.
    void aim(std::size_t launch, std::span<Probe* const> probes, BlockChoice choice);

    sim::Interest begin_launch(const sim::LaunchInfo& launch) override;
    bool watches(const ptx::Function& function, const ptx::Instruction& instruction) override;
    void end_launch() override { tell(probes_, &Observer::end_launch); }
    void begin_block(int worker, Dim3 block) override { tell(probes_, &Observer::begin_block, worker, block); }
    void end_block(int worker, Dim3 block) override { tell(probes_, &Observer::end_block, worker, block); }
    void on_line(const sim::Step& step, std::uint32_t count) override { tell(lines_, &Observer::on_line, step, count); }
    void before(const sim::Step& step) override { tell(watchers_, &Observer::before, step); }
    void after(const sim::Step& step) override { tell(watchers_, &Observer::after, step); }
    void on_branch(const sim::Step& step, LaneMask taken) override {
        tell(branches_, &Observer::on_branch, step, taken);
    }
    void on_call(const sim::Step& step, const ptx::Function& callee) override {
        tell(calls_, &Observer::on_call, step, callee);
    }
    void on_return(const sim::Step& step) override { tell(calls_, &Observer::on_return, step); }
    void on_access(const sim::Step& step, const sim::Access& access) override;
    void on_sync(const sim::Step& step, const sim::Sync& sync) override {
        tell(syncs_, &Observer::on_sync, step, sync);
    }
    void on_barrier_release(int worker, Dim3 block, std::uint32_t barrier) override {
        tell(syncs_, &Observer::on_barrier_release, worker, block, barrier);
    }

  private:
    template <typename Event, typename... Values>
    static void tell(std::span<Probe* const> probes, Event event, const Values&... values) {
        for (Probe* probe : probes) (probe->*event)(values...);
    }

    void match_arrays(std::span<const sim::Region> regions);
    sim::Interest with_choice(sim::Interest interest, const BlockChoice& choice) const;

    const LaunchSequence& sequence_;
    Numbering numbering_;
    std::span<Probe* const> probes_;
    std::span<const std::unique_ptr<Buffer>> buffers_;
    std::vector<WatchedArray> arrays_;
    std::size_t launches_ = 0;
    std::optional<BlockChoice> choice_;
    WatchedLaunch watched_;
    std::vector<Probe*> lines_, branches_, calls_, accesses_, local_accesses_, syncs_, watchers_;
};

}  // namespace wf::inspect
