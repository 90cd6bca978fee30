#include "inspect/memory/surveyed_launch.hpp"

#include <algorithm>

namespace wf::inspect {

std::uint32_t column_factor(const Array& array, const Grid& grid) {
    const std::size_t rank = array.shape.size();
    const std::size_t row = rank < 2                ? grid.threads() * array.element.bytes
                            : array.strides.empty() ? array.shape.back() * array.element.bytes
                                                    : std::max(array.strides[rank - 2], array.strides[rank - 1]);
    // With a single row the offsets say it all, and a factor of 0 costs nothing.
    if (row < 2 || row >= array.bytes()) return 0;
    return static_cast<std::uint32_t>(divide_up<std::uint64_t>(std::uint64_t{1} << 32, row));
}

std::vector<std::uint64_t> SurveyedLaunch::blocks_near(Cell cell, bool writes, const Array& array,
                                                       const Grid& grid) const {
    const auto first = static_cast<std::uint32_t>(array.offset_of(cell.element));
    const auto end = static_cast<std::uint32_t>(first + array.element.bytes);
    // An access that touches the element starts within it, or before it at a multiple of its own size.
    std::vector<std::uint32_t> starts{first & ~15U, first & ~7U, first & ~3U, first & ~1U};
    for (std::uint32_t at = first; at < end; ++at) starts.push_back(at);

    const std::uint32_t factor = column_factor(array, grid);
    std::vector<std::uint64_t> blocks;
    for (const BlockReach& reach : reaches) {
        if (reach.array != cell.array || reach.writes != writes || reach.offsets.high < starts.front() ||
            reach.offsets.low >= end)
            continue;
        const auto holds = [&](std::uint32_t at) {
            return reach.offsets.holds(at) && reach.columns.holds(at * factor);
        };
        if (std::ranges::none_of(starts, holds)) continue;
        for (std::uint32_t block = 0; block < reach.blocks; ++block) blocks.push_back(reach.first_block + block);
    }
    std::ranges::sort(blocks);
    return blocks;
}

}  // namespace wf::inspect
