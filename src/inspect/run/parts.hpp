#pragma once

#include <atomic>
#include <cstddef>
#include <cstdint>
#include <functional>
#include <span>

namespace wf::inspect {

/// Cuts the numbers below `count` into parts, and works through them on every core. A part starts at a multiple of 64.
void for_each_part(std::size_t count, const std::function<void(std::size_t first, std::size_t end)>& work);

/// How many of the values pass the test.
template <typename Value, typename Test>
std::uint64_t count_parts(std::span<const Value> values, Test test) {
    std::atomic<std::uint64_t> total = 0;
    for_each_part(values.size(), [&](std::size_t first, std::size_t end) {
        std::uint32_t count = 0;
        for (const Value value : values.subspan(first, end - first)) count += test(value) ? 1 : 0;
        total += count;
    });
    return total;
}

}  // namespace wf::inspect
