#pragma once

#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "inspect/flow/flow_probe.hpp"
#include "inspect/maps/costs.hpp"
#include "inspect/maps/write_map.hpp"
#include "inspect/probes/access_probe.hpp"
#include "inspect/probes/barrier_probe.hpp"
#include "inspect/probes/race_probe.hpp"
#include "inspect/source/declarations.hpp"

namespace wf::inspect {

struct RepeatedWork;

/// What the probes saw of one run of the `-G` code, and the launch sequence that they saw it in.
struct Evidence {
    const LaunchSequence& sequence;
    const Numbering& numbering;
    const Listing& listing;
    const std::vector<std::shared_ptr<const WriteMap>>& writes;  ///< For each array.
    const std::vector<LineCount>& lines;
    bool reads_memory = false;

    AccessFacts accesses;
    Conflicts conflicts;
    BarrierFacts barriers;
    FlowFacts flow;
    FlowFacts sums;                          ///< With sums as what wraps. Empty unless one did.
    const RepeatedWork* repeated = nullptr;  ///< If any was found.

    /// Read when a finding first needs them, which for correct code is never.
    const Declarations& declarations() const;
    /// What those threads wrote, in every array.
    ElementSets written_by(const IndexSet& threads) const;

    mutable std::optional<Declarations> known_declarations;
};

/// A mistake in a learner's words, and what to do about it.
struct Explanation {
    std::string cause;
    std::string fix;
    int fix_line = 0;
    std::vector<Proposal> proposals;
    bool slip = false;               ///< As `Finding::names_slip`.
    bool particular_launch = false;  ///< As in `Basis`.
};

/// Puts the explanation into the finding, which must have its line already.
void tell(Finding& finding, Explanation mistake);

/// A finding that counts elements of one array.
Finding about_elements(Kind kind, const WriteMap& writes, ElementSet elements, int line);

// Each appends what it finds.
/// Who writes where: `row-stride`, `overwritten`, `unwritten`, `out-of-bounds` and `misaligned`.
void explain_indexing(const Evidence& evidence, std::vector<Finding>& findings);
/// What comes before what: `barrier`, `race` and `uninitialised`.
void explain_ordering(const Evidence& evidence, std::vector<Finding>& findings);
/// `wraps` and `overflow`.
void explain_wrapping(const Evidence& evidence, std::vector<Finding>& findings);

}  // namespace wf::inspect
