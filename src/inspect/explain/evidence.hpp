#pragma once

#include <string>
#include <vector>

#include "inspect/flow/flow_probe.hpp"
#include "inspect/maps/costs.hpp"
#include "inspect/maps/write_map.hpp"
#include "inspect/probes/access_probe.hpp"
#include "inspect/probes/barrier_probe.hpp"
#include "inspect/probes/race_probe.hpp"

namespace wf::inspect {

/// What the probes saw of one frame of the `-G` program, and the scene that they saw it in.
struct Evidence {
    const scene::Scene& scene;
    const scene::Plan& plan;
    const Listing& listing;
    const WriteMap& writes;
    const std::vector<Diagnostic>& warnings;
    const std::vector<LineCount>& lines;
    bool reads_memory = false;
    bool uses_y = false;  ///< Something that the program does depends on `threadIdx.y` or `blockIdx.y`.
    AccessFacts accesses;
    Conflicts conflicts;
    MissedBarriers barriers;
    FlowFacts flow;
};

/// A mistake in a learner's words, and what to do about it.
struct Explanation {
    std::string cause;
    std::string fix;
    int fix_line = 0;
};

// Each appends what it finds.
/// Who writes where: `row-stride`, `overwritten`, `unwritten`, `out-of-bounds` and `misaligned`.
void explain_indexing(const Evidence& evidence, std::vector<Finding>& findings);
/// What comes before what: `barrier`, `race` and `uninitialised`.
void explain_ordering(const Evidence& evidence, std::vector<Finding>& findings);
/// `wraps`.
void explain_wrapping(const Evidence& evidence, std::vector<Finding>& findings);

/// With its first letter in upper case.
std::string capitalised(std::string text);
/// `reads`, `writes` or `updates`.
std::string_view verb_of(sim::Access::Kind kind);

}  // namespace wf::inspect
