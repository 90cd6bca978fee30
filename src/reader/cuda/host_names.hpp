#pragma once

#include <string>
#include <vector>

#include "reader/cuda/device_code.hpp"

namespace wf::reader {

/// The lines of `kernels/host_names.cuh` that the kept items need: what host headers would have defined.
std::string host_names_for(const Outline& outline, const Items& kept);
/// The same, for this code, beside which the kept items are compiled.
std::string host_names_for(const Outline& outline, const Items& kept, const std::vector<Tokens>& code);

}  // namespace wf::reader
