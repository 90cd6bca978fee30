#pragma once

#include <optional>
#include <vector>

#include "reader/context.hpp"

namespace wf::reader {

/// How the call's arguments tell the kernel the size, and the size that the file's own launch passes.
struct SizeArguments {
    Sizing sizing = Sizing::fixed;
    std::optional<Size> size;
};

SizeArguments size_arguments(const Reading& reading, const Call& call);

/// Gives the scene's size to the host's variables that the call passes as sides and that the source leaves open, as it
/// does those of a loaded image. The grid and the allocations can then be worked out from them.
void supply_size(const Reading& reading, const Call& call);

/// Binds each parameter of `calls[index]`, adding the controls and buffers that they need. The size must be known.
std::vector<Binding> bind_arguments(const Reading& reading, const std::vector<Call>& calls, std::size_t index);

}  // namespace wf::reader
