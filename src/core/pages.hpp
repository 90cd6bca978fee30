#pragma once

#include <cstddef>
#include <memory>
#include <span>
#include <vector>

namespace wf {

/// The system hands out memory when it is first touched, a page at a time. Small pages keep every core waiting for it,
/// so they suit only memory that is used here and there.
enum class Pages : bool { small, huge };

inline constexpr std::size_t huge_page_bytes = 2 << 20;

/// Zeros that start on a cache line, and cost nothing until they are touched. Null if there is no room.
std::shared_ptr<std::byte> allocate_zeros(std::size_t bytes, Pages pages);

/// A hint about memory that has not been touched yet.
void prefer_huge_pages(void* start, std::size_t bytes);

/// An empty vector with room for that many, in huge pages as far as may be.
template <typename Value>
std::vector<Value> room_for(std::size_t count) {
    std::vector<Value> values;
    values.reserve(count);
    prefer_huge_pages(values.data(), count * sizeof(Value));
    return values;
}

inline std::vector<std::byte> copy_of(std::span<const std::byte> bytes) {
    std::vector<std::byte> copy = room_for<std::byte>(bytes.size());
    copy.assign(bytes.begin(), bytes.end());
    return copy;
}

/// Touches each huge page on a core of its own. Cores that work side by side would all wait for one page after another.
void take_pages(std::span<const std::span<std::byte>> pieces);

}  // namespace wf
