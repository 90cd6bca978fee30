#include "inspect/probes/write_starts.hpp"

#include <gtest/gtest.h>

#include <random>
#include <set>

namespace wf::inspect {
namespace {

/// By the definition: the one distance between all pairs along an axis that has `extent` places, `step` threads apart.
std::optional<std::int64_t> plain_spacing(std::span<const std::int32_t> starts, std::size_t step, std::size_t extent) {
    std::set<std::int64_t> distances;
    for (std::size_t at = 0; at < starts.size(); ++at)
        if (at / step % extent + 1 < extent && starts[at] != no_start && starts[at + step] != no_start)
            distances.insert(starts[at + step] - starts[at]);
    return distances.size() == 1 ? std::optional(*distances.begin()) : std::nullopt;
}

TEST(WriteStarts, GiveTheSpacingsOfAllPairsOfThreads) {
    std::mt19937 random(11);
    const auto up_to = [&](std::uint32_t most) { return 1 + static_cast<std::uint32_t>(random() % most); };
    int regular = 0;
    for (int round = 0; round < 600; ++round) {
        const Dim3 grid{up_to(4), up_to(3), up_to(2)};
        const Dim3 block{up_to(9), up_to(3), up_to(2)};
        const std::size_t threads = block.count();
        const std::uint32_t width = up_to(grid.x * block.x + 2);
        std::vector<std::int32_t> starts(grid.count() * threads);
        for (std::size_t at = 0; at < starts.size(); ++at) {
            const std::uint32_t x = index_in(grid, at / threads).x * block.x + index_in(block, at % threads).x;
            const std::uint32_t y = index_in(grid, at / threads).y * block.y + index_in(block, at % threads).y;
            const bool writes = x < width && (round % 3 != 1 || random() % 3 != 0);
            starts[at] = writes ? static_cast<std::int32_t>(4 * (y * width + x)) - 40 : no_start;
        }
        if (round % 3 == 2) starts[random() % starts.size()] = 1;

        WriteStarts seen({grid, block}, 3);
        for (std::size_t number = 0; number < grid.count(); ++number)
            seen.add(static_cast<int>(random() % 3), number, std::span(starts).subspan(number * threads, threads),
                     threads);
        WritePattern pattern;
        seen.fill(pattern);

        SCOPED_TRACE(round);
        EXPECT_EQ(pattern.writers, std::ssize(starts) - std::ranges::count(starts, no_start));
        EXPECT_EQ(pattern.origin.value_or(no_start), starts.front());
        EXPECT_EQ(pattern.x.thread, plain_spacing(starts, 1, block.x));
        EXPECT_EQ(pattern.y.thread, plain_spacing(starts, block.x, block.y));
        EXPECT_EQ(pattern.x.block, plain_spacing(starts, threads, grid.x));
        EXPECT_EQ(pattern.y.block, plain_spacing(starts, threads * grid.x, grid.y));
        regular += pattern.x.overall == 4 ? 1 : 0;
    }
    EXPECT_GT(regular, 200);
}

}  // namespace
}  // namespace wf::inspect
