#pragma once

#include <map>
#include <optional>
#include <stop_token>

#include "runner/findings/collector.hpp"

namespace wf::runner {

/// A launch that was replayed under the probes.
struct WatchedLaunch {
    std::uint64_t blocks = 0;              ///< How many of its blocks.
    std::optional<Statistics> statistics;  ///< If that was all of them.
};

/// What kernels did wrong. Every launch was checked for faults as it ran, and the first of each kind is now watched
/// thread by thread, until `stop` is triggered. Returns those, by their numbers.
std::map<std::uint64_t, WatchedLaunch> add_kernel_findings(FindingCollector& findings, const std::stop_token& stop);

}  // namespace wf::runner
