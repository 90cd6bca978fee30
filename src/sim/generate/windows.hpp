#pragma once

#include "sim/generate/plan.hpp"

// Generated code checks an access against the one piece of memory that it reached last time.

namespace wf::sim {

/// The memory that the access's first active lane is about to reach.
Window window_of(Interpreter& interpreter, const Op& access);
/// The cheapest pattern that nearly all of the load's vectors are about to follow. A load that is `alone` shares its
/// check with no other, so that the most forgiving pattern costs it hardly more.
Pattern pattern_of(Interpreter& interpreter, const Op& load, const Window& window, InstructionSet set, bool alone);

/// Fills in `Arguments::bounds` from their bases. False if a group has no index that is in bounds and aligned.
bool find_bounds(Arguments& arguments, std::span<const AccessGroup> groups, InstructionSet set);
/// After the code has run.
void note_strides(Arguments& arguments, std::span<const AccessGroup> groups);

}  // namespace wf::sim
