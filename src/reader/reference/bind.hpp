#pragma once

#include <vector>

#include "reader/context.hpp"
#include "reader/cuda/device_code.hpp"

// Reading a submission, which is given what `Settings::reference` is given.
namespace wf::reader {

/// Like `read_kernels`, but with the reference's launches, arrays and values. Throws UnlikeReference and SceneError.
std::vector<const Item*> read_kernels_as_reference(const Reading& reading, const Settings& settings);

/// After `read_variables`: a `__constant__` variable with no initialiser gets what the reference's of that name holds.
void share_variables(const Reading& reading, const Scene& reference, const Items& kept);

}  // namespace wf::reader
