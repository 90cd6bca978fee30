#pragma once

#include <optional>
#include <stop_token>

#include "inspect/flow/flow_probe.hpp"
#include "inspect/probes/access_probe.hpp"
#include "inspect/probes/barrier_probe.hpp"
#include "inspect/probes/race_probe.hpp"
#include "inspect/report.hpp"
#include "inspect/run/each_worker.hpp"
#include "sim/executor.hpp"

namespace wf::inspect {

/// How many times more work a block counts for when its values are followed, which takes an event at every step.
inline constexpr std::uint64_t flow_slowdown = 64;

/// What the slow probes saw. After a clean screening, that is only where the threads read.
struct Sightings {
    RunReport run;
    AccessFacts accesses;
    Conflicts conflicts;
    BarrierFacts barriers;
    FlowFacts flow;
    FlowFacts sums;
    std::optional<Finding> truncated;
};

/// Watches the `-G` code warp by warp. After a timeout, only the `run` counts. Throws as `observe` does.
Sightings watch_warps(const LaunchSequence& sequence, const Listing& listing, BlockOrder order,
                      const std::stop_token& stop, const sim::Options& options);

/// Null if there is none.
const Fault* timeout_in(const RunReport& run);

}  // namespace wf::inspect
