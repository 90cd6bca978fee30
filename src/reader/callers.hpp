#pragma once

#include <filesystem>
#include <vector>

#include "reader/cuda/code.hpp"

namespace wf::reader {

/// Where the code has no `main`, adds to it the source in its folder that calls it, then the one that calls that, and
/// so on. Returns their paths. A source that cannot be read is passed over. `defines` is as for `Code`.
std::vector<std::filesystem::path> add_callers(Code& code, const Constants& defines);

}  // namespace wf::reader
