#pragma once

#include <cstdint>

#include "sim/run/access.hpp"

namespace wf::sim {

// These tell the launch's `BatchObserver`s.

void tell_batch_access(Interpreter& interpreter, const Op& op, Access::Kind kind, const CommonRegion& reach);
void tell_batch_texels(Interpreter& interpreter, const Op& op, const TexelLoads& loads);
void tell_split(Interpreter& interpreter, const Op& branch, const LaneSet& side);
void tell_batch_barrier(Interpreter& interpreter, const Op& op);
void tell_batch_releases(Interpreter& interpreter, std::uint32_t blocks);

const Op* run_load_event(Interpreter& interpreter, const Op& op);  ///< The address of a load that is told apart.

// Each is for the observer whose place in `Interest::batches` is `Mode::variant`.
const Op* run_run_event(Interpreter& interpreter, const Op& op);
const Op* run_switch_event(Interpreter& interpreter, const Op& op);  ///< An index.
const Op* run_counts_event(Interpreter& interpreter, const Op& op);  ///< The counts.
const Op* run_operands_event(Interpreter& interpreter, const Op& op);
const Op* run_unset_event(Interpreter& interpreter, const Op& op);

}  // namespace wf::sim
