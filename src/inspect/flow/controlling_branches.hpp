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
    /// For each run, the first instruction of the run where the sides of its branch meet again. If they never do
    /// within the function, it is the body's size.
    std::vector<std::uint32_t> meeting_after;
};

ControllingBranches find_controlling_branches(const ptx::Function& function);

}  // namespace wf::inspect
