#pragma once

#include <algorithm>
#include <array>
#include <atomic>
#include <cstddef>
#include <cstdint>
#include <functional>
#include <memory>
#include <new>
#include <span>

#include "core/pages.hpp"

namespace wf::inspect {

/// Cuts the numbers below `count` into parts, and works through them on every core. A part starts at a multiple of 64.
void for_each_part(std::size_t count, const std::function<void(std::size_t first, std::size_t end)>& work);

/// A number for each thread or element. Unlike a `std::vector`, it is filled by every core.
template <typename Value>
class LargeArray {
  public:
    using value_type = Value;
    using const_iterator = const Value*;

    LargeArray() = default;
    LargeArray(std::size_t count, Value value, Pages pages = Pages::huge)
        : bytes_(allocate_zeros(count * sizeof(Value), pages)), size_(count) {
        if (!bytes_) throw std::bad_alloc();
        if (pages == Pages::huge) take_pages(std::array{std::as_writable_bytes(std::span(data(), count))});
        if (value == Value()) return;
        for_each_part(count,
                      [&](std::size_t first, std::size_t end) { fill_part(data() + first, end - first, value); });
    }

    std::size_t size() const { return size_; }
    bool empty() const { return size_ == 0; }
    Value* data() { return reinterpret_cast<Value*>(bytes_.get()); }
    Value* begin() { return data(); }
    Value* end() { return data() + size_; }
    const Value* data() const { return reinterpret_cast<const Value*>(bytes_.get()); }
    const Value* begin() const { return data(); }
    const Value* end() const { return data() + size_; }
    Value& operator[](std::size_t index) { return data()[index]; }
    Value operator[](std::size_t index) const { return data()[index]; }
    Value front() const { return *data(); }
    Value back() const { return data()[size_ - 1]; }

  private:
    /// Doubling uses the C library's copy, which is as wide as the processor allows.
    static void fill_part(Value* first, std::size_t count, Value value) {
        constexpr std::size_t longest_copy = 2048;
        *first = value;
        for (std::size_t done = 1; done < count; done += std::min(done, longest_copy))
            std::copy_n(first, std::min({done, longest_copy, count - done}), first + done);
    }

    std::shared_ptr<std::byte> bytes_;  ///< Copies share them, so write to it only while it is made.
    std::size_t size_ = 0;
};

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

/// Whether any word has all those bits set.
bool any_has_bits(std::span<const std::uint32_t> words, std::uint32_t bits);

}  // namespace wf::inspect
