#pragma once

#include <vector>

#include "inspect/maps/write_map.hpp"
#include "inspect/run/probe.hpp"

namespace wf::inspect {

/// Fills a WriteMap.
class WriteProbe final : public Probe {
  public:
    WriteProbe(const Layout& layout, const Numbering& numbering);

    WriteMap take() { return std::move(map_); }

    void on_access(const sim::Step& step, const sim::Access& access) override;
    void end_launch() override;

  private:
    struct alignas(64) Tally {
        std::uint64_t bytes = 0;
        ThreadId first_writer = no_thread;
        int line = 0;
    };

    sim::Interest begin() override;

    WriteMap map_;
    std::vector<std::int32_t> starts_;  ///< For each thread of the launch, the lowest byte that it aimed at.
    std::vector<Tally> tallies_;        ///< For each worker.
};

}  // namespace wf::inspect
