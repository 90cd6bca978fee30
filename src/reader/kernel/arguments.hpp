#pragma once

#include <vector>

#include "reader/context.hpp"

namespace wf::reader {

/// Binds each parameter of `calls[index]`, adding the controls and buffers that they need. The size must be known.
std::vector<Binding> bind_arguments(const Reading& reading, const std::vector<Call>& calls, std::size_t index);

}  // namespace wf::reader
