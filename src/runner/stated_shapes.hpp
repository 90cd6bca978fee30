#pragma once

#include "launch/sequence.hpp"

namespace wf::runner {

/// Gives each array the shape that a `// @buffer a[20][12]` in the kernel's file states, if that is its size. An extent
/// may name the kernel's whole-number parameters and the file's constants.
void state_shapes(LaunchSequence& sequence);

}  // namespace wf::runner
