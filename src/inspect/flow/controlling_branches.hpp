#pragma once

#include <cstdint>
#include <vector>

#include "ptx/module.hpp"

namespace wf::inspect {

/// Which branches decide whether an instruction runs. In `if (a) { if (b) x(); } y();` the test of `b` controls `x()`,
/// the test of `a` controls that test, and neither controls `y()`.
struct ControllingBranches {
    std::vector<std::uint32_t> run_of;  ///< For each instruction, the straight run of instructions that it is in.
    /// For each run, the indices of the branches that control it directly.
    std::vector<std::vector<std::uint32_t>> of_run;
};

ControllingBranches find_controlling_branches(const ptx::Function& function);

}  // namespace wf::inspect
