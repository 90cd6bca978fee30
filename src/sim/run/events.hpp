#pragma once

#include <cstdint>

#include "sim/program.hpp"
#include "sim/run/access.hpp"
#include "sim/run/scheduler.hpp"

namespace wf::sim {

// These tell the observer, one warp at a time, of a batch that is one whole block. Or they tell its `BatchObserver`s.

void tell_access(Interpreter& interpreter, const Op& op, Access::Kind kind, const CommonRegion& reach);
void tell_texels(Interpreter& interpreter, const Op& op, const TexelLoads& loads);
void tell_call(Interpreter& interpreter, const Op& op, const LaneSet& lanes, const ptx::Function& callee);
void tell_sync(Interpreter& interpreter, const Op& op, const CallFrame& frame, const LaneSet& lanes);
void tell_arrival(Interpreter& interpreter, const Op& op);           ///< Of the active lanes at a block's barrier.
void tell_release(Interpreter& interpreter, std::uint32_t barrier);  ///< Of one block.
void tell_release_of_all(Interpreter& interpreter, std::uint32_t barrier);  ///< Of each that has active lanes.

}  // namespace wf::sim
