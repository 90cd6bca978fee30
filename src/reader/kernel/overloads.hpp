#pragma once

#include <vector>

#include "reader/context.hpp"

// Kernels that share a name.

namespace wf::reader {

/// Of the kernels that are named like the launch's, the one that fits its arguments. A note says so if several do.
const Item* choose_overload(const Reading& reading, const Call& launch);

/// Throws if the calls need two kernels of one name, since a scene knows its kernels by name alone.
void refuse_mixed_overloads(const Reading& reading, const std::vector<Call>& calls);

}  // namespace wf::reader
