#pragma once

#include "sim/program.hpp"
#include "sim/run/lanes.hpp"

namespace wf::sim {

/// For when no lanes are ready: frees those whose wait is over, and returns the op to go on at. Null if the batch has
/// finished, or is in a deadlock, which it reports.
const Op* resume_waiting(Interpreter& interpreter);

/// Frees the lanes at every barrier that is complete, and returns whether there were any.
bool release_barriers(Interpreter& interpreter);

/// Ends the launch, for lanes are blocked and none can run. Returns null.
const Op* report_deadlock(Interpreter& interpreter);

/// Completes every warp's sync at which all members are now blocked, and returns their lanes.
LaneSet complete_exchanges(Interpreter& interpreter);

}  // namespace wf::sim
