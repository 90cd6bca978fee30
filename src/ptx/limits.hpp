#pragma once

#include "ptx/module.hpp"

namespace wf::ptx {

/// Throws a SceneError that names the largest `__constant__` variable, if they do not all fit on a card. NVRTC leaves
/// that test to the assembler, which the simulator never runs.
void check_constant_memory(const Module& module);

}  // namespace wf::ptx
