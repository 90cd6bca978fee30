#pragma once

#include <array>

#include "sim/program.hpp"
#include "sim/run/lanes.hpp"

namespace wf::sim {

/// Sends the active lanes that are among `chosen` to that target of a branch, and the rest to the other.
const Op* take_branch(Interpreter& interpreter, const Op& branch, const std::array<LaneMask, max_batch_warps>& chosen,
                      std::size_t target);

/// Whether the next jump backwards lets other lanes run first.
bool is_about_to_yield(const Interpreter& interpreter);

}  // namespace wf::sim
