#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <stop_token>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "inspect/report.hpp"
#include "inspect/run/numbering.hpp"
#include "inspect/run/parts.hpp"
#include "launch/sequence.hpp"
#include "picture/placement.hpp"

namespace wf::inspect {

/// How far apart, in bytes, neighbouring threads along one axis were seen to start writing.
struct Stride {
    std::optional<std::int64_t> thread;  ///< Within a block. Unset if it varies, or if no two such threads wrote.
    std::optional<std::int64_t> block;   ///< Between the same thread of neighbouring blocks.
    /// Between neighbours anywhere in the grid, if that is one constant.
    std::optional<std::int64_t> overall;
};

/// What the launch that wrote most of an array was seen to do.
struct WritePattern {
    std::size_t launch = 0;
    std::uint32_t writers = 0;           ///< Threads that stored to the array, or tried to.
    std::uint64_t bytes = 0;             ///< That they stored.
    bool only_atomics = false;           ///< It updated the array, and made no plain store.
    int line = 0;                        ///< Of the first store.
    std::optional<std::int64_t> origin;  ///< Where the launch's first thread starts writing.
    Stride x;
    Stride y;
};

/// Which thread wrote each element of one array. A `Pixel` here is the place where the views show an element.
struct WriteMap {
    std::size_t index = 0;  ///< Among the sequence's arrays.
    Array array;
    std::size_t count = 0;  ///< Of its elements.
    Size size;              ///< Its `view_size`.
    Numbering numbering;
    /// `no_thread` where none did; of several, the highest. Empty for an array that is no output, if nothing wrote it
    /// or it is too large to watch.
    LargeArray<ThreadId> writers;
    WritePattern pattern;
    bool known_complete = false;  ///< It saves `is_complete` from looking.

    const Grid& grid() const { return numbering.grids()[pattern.launch]; }
    std::int64_t element_bytes() const { return static_cast<std::int64_t>(array.element.bytes); }
    /// Whether the rows of `size` are the array's own, rather than made for the views.
    bool has_rows() const { return array.shape.size() == 2 && std::cmp_equal(array.shape[1], size.width); }

    /// Nothing outside the array.
    std::optional<std::size_t> element(Pixel pixel) const {
        if (pixel.x < 0 || pixel.y < 0 || pixel.x >= size.width) return std::nullopt;
        const std::size_t number = static_cast<std::size_t>(pixel.y) * size.width + pixel.x;
        return number < count ? std::optional(number) : std::nullopt;
    }
    Pixel pixel(std::size_t element) const;
    /// `no_thread` outside the array too.
    ThreadId writer(Pixel pixel) const;
    /// Whether every element was written.
    bool is_complete() const;
    ElementSet written_by(const IndexSet& threads) const;

    /// `pixel` or `element`.
    std::string_view noun() const { return array.pixels ? "pixel" : "element"; }
    /// `the picture` or `'c'`.
    std::string whole() const;
};

/// The cheapest observed run: only the accesses of the optimised program, on every core. Throws as `observe` does.
WriteMap map_writes(const LaunchSequence& sequence, std::size_t array, const std::stop_token& stop = {});
/// The same for every array, in their order.
std::vector<WriteMap> map_all_writes(const LaunchSequence& sequence, const std::stop_token& stop = {});

/// `(3, 4)`
std::string to_string(Pixel pixel);
/// `pixel (3, 4)` in a picture, and `c[4][3]` in any other array.
std::string element_in_words(const Array& array, std::size_t element);

}  // namespace wf::inspect
