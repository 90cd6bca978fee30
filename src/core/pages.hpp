#pragma once

#include <cstddef>
#include <memory>
#include <span>

namespace wf {

/// The system hands out memory when it is first touched, a page at a time. Small pages keep every core waiting for it,
/// so they suit only memory that is used here and there.
enum class Pages : bool { small, huge };

inline constexpr std::size_t huge_page_bytes = 2 << 20;

/// Zeros that start on a cache line, and cost nothing until they are touched. Null if there is no room.
std::shared_ptr<std::byte> allocate_zeros(std::size_t bytes, Pages pages);

/// Touches each huge page on a core of its own. Cores that work side by side would all wait for one page after another.
void take_pages(std::span<const std::span<std::byte>> pieces);

}  // namespace wf
