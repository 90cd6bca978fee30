#pragma once

#include <filesystem>
#include <vector>

#include "reader/cuda/code.hpp"

namespace wf::reader {

/// Where the code has no `main`, adds to it the source in its folder that calls it, then the one that calls that, and
/// so on. Returns their paths. A source that cannot be read is passed over. `defines` is as for `Code`.
std::vector<std::filesystem::path> add_callers(Code& code, const Constants& defines);

/// The .cu files beside the code or its headers that have the bodies of device functions which it only declares.
std::vector<std::filesystem::path> find_device_libraries(const Code& code, const Constants& defines);

/// Appends the small sources there that have the bodies of host functions, and returns their paths.
std::vector<std::filesystem::path> add_host_libraries(Code& code, const Constants& defines);

}  // namespace wf::reader
