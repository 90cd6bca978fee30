#pragma once

#include <string>
#include <vector>

#include "ptx/module.hpp"

namespace wf::ptx::guard {

/// The ways in which a module's threads wait for each other. Threads that wait in different ways can wait for ever,
/// and no clock reaches them there. A module with just one way, as most have, needs no guard for that.
struct Waits {
    explicit Waits(const Module& module);

    /// The spellings of its shuffles, votes, matches and `__syncwarp`.
    std::vector<std::string> in_warps;
    /// Lanes of one warp may wait at instructions that never meet.
    bool warps_differ = false;
    /// Warps of one block may wait at barriers that differ in their number, or in what they count.
    bool barriers_differ = false;
};

}  // namespace wf::ptx::guard
