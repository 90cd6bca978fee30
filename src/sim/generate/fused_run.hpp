#pragma once

#include "sim/program.hpp"

namespace wf::sim {

/// Lets each run of arithmetic ops and loads become one loop of machine code, which keeps its values in registers. The
/// code is generated once the run has proved busy. The ops stay, and give the same rows and the same work either way.
void fuse_runs(DecodedKernel& program);

}  // namespace wf::sim
