#pragma once

#include <cstddef>
#include <span>

// `malloc` and `free` in kernels. All that they know is kept in the heap's own first bytes, so a copy of those is a
// heap that works.

namespace wf::sim {

/// The heap as far as anything has ever been handed out. Empty if nothing has.
std::span<const std::byte> used_part(std::span<const std::byte> heap);
/// The size of the heap that a `used_part` came from.
std::size_t heap_size_in(std::span<const std::byte> used);

}  // namespace wf::sim
