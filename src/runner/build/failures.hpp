#pragma once

#include <string_view>
#include <vector>

#include "inspect/report.hpp"
#include "runner/toolchain.hpp"

namespace wf::runner {

/// The errors in what nvcc, the host's compiler and the linker printed. There is always at least one.
std::vector<inspect::Finding> failures_in(std::string_view log, const Toolchain& tools);

}  // namespace wf::runner
