#pragma once

#include "sim/generate/plan.hpp"

// Generated code checks a load against the one piece of memory that it read last time.

namespace wf::sim {

/// The memory that the load's first active lane is about to read.
Window window_of(Interpreter& interpreter, const Op& load);
/// The cheapest pattern that nearly all of the load's vectors are about to follow. A load that is `alone` shares its
/// check with no other, so that the most forgiving pattern costs it hardly more.
Pattern pattern_of(Interpreter& interpreter, const Op& load, const Window& window, InstructionSet set, bool alone);

/// Fills in `Arguments::bounds` from their bases. False if a group has no index that is in bounds and aligned.
bool find_bounds(Arguments& arguments, std::span<const LoadGroup> groups, InstructionSet set);

}  // namespace wf::sim
