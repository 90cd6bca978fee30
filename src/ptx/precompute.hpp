#pragma once

#include <functional>
#include <memory>
#include <string_view>

#include "launch/executor.hpp"
#include "ptx/module.hpp"

namespace wf::ptx {

using LoadText = std::function<std::unique_ptr<wf::Module>(std::string_view ptx)>;

/// Loads a module whose generated kernel leaves to the host what is the same for every thread. In
/// `cos(2 pi r / wavelength)`, say, millions of threads would each work out `2 pi / wavelength`; now each launch does
/// so once, and passes it as an argument. Only `float` operations that IEEE 754 defines are moved, so the host rounds
/// them as the card does. Any other kernel is loaded as it is: what its author wrote is what the lab should time.
std::unique_ptr<wf::Module> load_precomputing(std::string_view ptx, const LoadText& load);

}  // namespace wf::ptx
