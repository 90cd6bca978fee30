#pragma once

#include "ptx/module.hpp"

namespace wf::ptx {

/// Whether no block of the kernel can see what another stores: there is no atomic or `printf` outside a block, and no
/// argument or variable is both read and written. It says no where it cannot tell what a pointer points into.
bool has_independent_blocks(const Module& module, const Function& kernel);

/// The same for its threads, which then use no barrier, shuffle or shared memory either.
bool has_independent_threads(const Module& module, const Function& kernel);

}  // namespace wf::ptx
