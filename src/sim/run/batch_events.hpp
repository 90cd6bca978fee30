#pragma once

#include <cstdint>

#include "sim/run/access.hpp"

namespace wf::sim {

// These tell the launch's `BatchObserver`s.

void tell_batch_access(Interpreter& interpreter, const Op& op, Access::Kind kind, const CommonRegion& reach);
void tell_batch_barrier(Interpreter& interpreter, const Op& op);
void tell_batch_releases(Interpreter& interpreter, std::uint32_t blocks);

// Each is for the observer whose place in `Interest::batches` is `Mode::variant`.
const Op* run_run_event(Interpreter& interpreter, const Op& op);    ///< For `immediate` instructions.
const Op* run_split_event(Interpreter& interpreter, const Op& op);  ///< A predicate or, if `immediate` is 1, an index.
const Op* run_operands_event(Interpreter& interpreter, const Op& op);
const Op* run_unset_event(Interpreter& interpreter, const Op& op);

}  // namespace wf::sim
