#pragma once

#include <cstdint>

#include "sim/program.hpp"
#include "sim/run/scheduler.hpp"

namespace wf::sim {

// These tell the observer, one warp at a time. An observed batch is always one whole block.

void tell_access(Interpreter& interpreter, const Op& op, Access::Kind kind);
void tell_call(Interpreter& interpreter, const Op& op, const LaneSet& lanes, const ptx::Function& callee);
void tell_sync(Interpreter& interpreter, const Op& op, const CallFrame& frame, const LaneSet& lanes);
void tell_release(Interpreter& interpreter, std::uint32_t barrier);

}  // namespace wf::sim
