#pragma once

#include <stop_token>

#include "runner/findings/collector.hpp"

namespace wf::runner {

/// What the runtime saw the host do wrong, and how the program ended.
void add_host_findings(FindingCollector& findings);

/// `unwritten`, and the `row-stride` of a pitch that is ignored. Unless `stop` is triggered, it replays the launch that
/// left the gaps, to find out why.
void add_gap_findings(FindingCollector& findings, const std::stop_token& stop);

}  // namespace wf::runner
