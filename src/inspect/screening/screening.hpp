#pragma once

#include <chrono>
#include <optional>
#include <stop_token>
#include <vector>

#include "inspect/maps/costs.hpp"
#include "inspect/maps/write_map.hpp"
#include "inspect/probes/access_probe.hpp"
#include "inspect/run/each_worker.hpp"
#include "inspect/screening/screen.hpp"
#include "inspect/source/listing.hpp"
#include "sim/executor.hpp"

namespace wf::inspect {

/// Doubts a run that goes on past that moment.
class TimeScreen final : public BatchProbe {
  public:
    explicit TimeScreen(std::optional<std::chrono::steady_clock::time_point> until) : until_(until) {}

    void begin_batch(const sim::WatchedBatch& batch) override;

  private:
    sim::Interest begin() override { return by_batches(); }

    std::optional<std::chrono::steady_clock::time_point> until_;
};

/// All that the probes would have seen, of launches in which the screens doubt nothing.
struct Screened {
    std::vector<WriteMap> writes;
    AccessFacts accesses;
};

/// Runs the `-G` code under the screens, and fills its part of `costs`. Throws Doubted, and as `observe` does.
Screened screen(const LaunchSequence& sequence, const Listing& listing, Costs& costs, TimeScreen time,
                const std::stop_token& stop, sim::Options options);

/// Runs it under the screen of global memory alone, to see whether the slow probes may take the blocks in any order.
/// Throws as `observe` does.
BlockOrder find_block_order(const LaunchSequence& sequence, TimeScreen time, const std::stop_token& stop,
                            const sim::Options& options);

}  // namespace wf::inspect
