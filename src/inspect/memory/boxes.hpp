#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <string>
#include <vector>

namespace wf::inspect {

/// Evenly spaced indices along one dimension.
struct IndexRun {
    std::size_t first = 0;
    std::size_t last = 0;
    std::size_t step = 1;

    bool operator==(const IndexRun&) const = default;
};

/// A run for each dimension, the slowest first, as in `a[3][0..11]`.
using IndexBox = std::vector<IndexRun>;

/// Few boxes that hold just those elements, each once. They are numbered as in C, and are in rising order.
std::vector<IndexBox> boxes_of(std::span<const std::uint32_t> elements, std::span<const std::size_t> shape);

/// `3`, `0..11` or `5..61 step 28`.
std::string to_string(const IndexRun& run);

}  // namespace wf::inspect
