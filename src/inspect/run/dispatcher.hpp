#pragma once

#include <span>
#include <vector>

#include "inspect/run/probe.hpp"

namespace wf::inspect {

/// The simulator's one observer, which passes each event to the probes that asked for its kind.
class ProbeDispatcher final : public sim::Observer {
  public:
    /// For the next frame. The arguments must last until `rest`.
    void prepare(std::span<Probe* const> probes, const Numbering& numbering, const Layout& layout,
                 const Buffer& picture);
    void rest() { probes_ = {}; }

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

    std::span<Probe* const> probes_;
    const Numbering* numbering_ = nullptr;
    const Buffer* picture_ = nullptr;
    std::size_t launches_ = 0;
    WatchedLaunch watched_;
    std::vector<Probe*> lines_, branches_, calls_, accesses_, local_accesses_, syncs_, watchers_;
};

}  // namespace wf::inspect
