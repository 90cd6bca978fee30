#pragma once

#include <atomic>
#include <cstddef>
#include <cstdint>
#include <functional>
#include <memory>
#include <span>
#include <vector>

namespace wf::inspect {

/// Cuts the numbers below `count` into parts, and works through them on every core. A part starts at a multiple of 64.
void for_each_part(std::size_t count, const std::function<void(std::size_t first, std::size_t end)>& work);

/// It leaves new numbers as they are, so that their pages can first be touched by several cores.
template <typename Value>
struct UnsetAllocator : std::allocator<Value> {
    UnsetAllocator() = default;
    template <typename Other>
    explicit UnsetAllocator(const UnsetAllocator<Other>& /*other*/) {}

    void construct(Value* /*place*/) {}
};

/// A number for each thread or element. Give it its size with `fill_parts`.
template <typename Value>
using LargeVector = std::vector<Value, UnsetAllocator<Value>>;

template <typename Value>
void fill_parts(LargeVector<Value>& values, std::size_t count, std::type_identity_t<Value> value) {
    values.clear();
    values.resize(count);
    for_each_part(count, [&](std::size_t first, std::size_t end) {
        std::fill(values.data() + first, values.data() + end, value);
    });
}

/// How many of the values pass the test.
template <typename Value, typename Test>
std::uint64_t count_parts(std::span<const Value> values, Test test) {
    std::atomic<std::uint64_t> total = 0;
    for_each_part(values.size(), [&](std::size_t first, std::size_t end) {
        // A loop of a fixed length is done in SIMD.
        constexpr std::size_t length = 64;
        std::uint32_t count = 0;
        for (; first + length <= end; first += length)
            for (std::size_t at = 0; at < length; ++at) count += test(values[first + at]) ? 1 : 0;
        for (; first < end; ++first) count += test(values[first]) ? 1 : 0;
        total += count;
    });
    return total;
}

}  // namespace wf::inspect
