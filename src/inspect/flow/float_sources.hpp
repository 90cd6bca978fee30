#pragma once

#include <vector>

#include "inspect/flow/flow_program.hpp"

namespace wf::inspect {

/// For each function and each of its slots, whether any run could give it `ValueFlags::from_float`. It goes by the code
/// alone, and takes all memory as one place.
std::vector<std::vector<bool>> find_float_sources(const ptx::Module& module, const std::vector<FlowFunction>& flows);

}  // namespace wf::inspect
