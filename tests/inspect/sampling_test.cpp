#include "inspect/run/sampling.hpp"

#include "inspect/kernels.hpp"
#include "inspect/maps/write_map.hpp"

namespace wf::test {
namespace {

using inspect::Kind;
using ::testing::HasSubstr;
using ::testing::IsSupersetOf;

/// 160,000 blocks of one thread, each with a short loop before `ending`.
scene::Source large(const std::string& ending) {
    return painter("float v = x; for (int i = 0; i < 150 + y % 3; ++i) v = v * 0.9f + y;\n" + ending,
                   "size=400x400 block=1x1");
}

inspect::Report sample_alone(const scene::Source& source) {
    return check::examine_frame(request_of(source), {.watch_until = std::chrono::steady_clock::now()}).report;
}

const std::string store = "out[y * width + x] = make_uchar4(int(v) & 255, x, y, 255);";

TEST(Sampling, TakesCornersEdgesAndTheSameBlocksEveryTime) {
    const std::vector<std::uint64_t> blocks = inspect::sample_blocks({100, 50, 1}, 80);
    EXPECT_THAT(blocks, IsSupersetOf({0, 99, 4900, 4999, 50, 4950, 2500, 2599}));
    EXPECT_THAT(blocks.size(), ::testing::AnyOf(80, 81));
    EXPECT_EQ(blocks, inspect::sample_blocks({100, 50, 1}, 80));
    EXPECT_EQ(inspect::sample_blocks({3, 2, 2}, 99).size(), 12);
}

TEST(Sampling, ACleanSampleIsSaidToBeOneAndIsNoPass) {
    const inspect::Report report = sample_alone(large(store));
    EXPECT_TRUE(finds(report, {{"sampled", 0}}));
    EXPECT_FALSE(report.has_error());
    EXPECT_EQ(report.verdict(), inspect::Verdict::ungraded);
    EXPECT_LT(report.statistics.value().threads, 40'000);
    EXPECT_THAT(words_of(report, Kind::sampled),
                HasSubstr(fmt::format("Of 160,000 blocks, {} were", fmt::group_digits(report.statistics->threads))));
}

TEST(Sampling, OneBadAccessOrOneGapAmongAllTheBlocksIsStillFound) {
    const inspect::Report stray = sample_alone(large(store + "\nif (x == 123 && y == 321) out[width * height].x = 1;"));
    EXPECT_TRUE(finds(stray, {{"out-of-bounds", 1}, {"sampled", 0}}));
    EXPECT_THAT(words_of(stray, Kind::out_of_bounds), HasSubstr("block (123, 321)"));
    EXPECT_EQ(stray.verdict(), inspect::Verdict::fail);
    EXPECT_TRUE(finds(sample_alone(large("if (x != 123 || y != 321) " + store)), {{"unwritten", 1}, {"sampled", 0}}));
}

TEST(Sampling, ALaterLaunchGetsWhatAllTheEarlierBlocksWrote) {
    const scene::Source source = source_of(R"(// @buffer places[160000]
// @buffer out[160000] output
// @launch kernel=number block=1 grid=160000
// @launch kernel=follow block=1 grid=160000
__global__ void number(int* places) {
    float v = blockIdx.x;
    for (int i = 0; i < 40 + blockIdx.x % 3; ++i) v = v * 0.9f + 1;
    places[blockIdx.x] = blockIdx.x + (v > 0);
}
__global__ void follow(const int* places, int* out) { out[places[(blockIdx.x + 777) % 160000] - 1] = 1; })");
    EXPECT_TRUE(finds(sample_alone(source), {{"sampled", 0}}));
}

TEST(Sampling, ALaunchThatTheScreensPassNeedsNoSample) {
    const auto in_time = std::chrono::steady_clock::now() + std::chrono::hours(1);
    const inspect::Report report =
        check::examine_frame(request_of(large("out[y * width + x] = make_uchar4(v > 9, x, y, 255);")),
                             {.watch_until = in_time})
            .report;
    EXPECT_TRUE(finds(report, {}));
    EXPECT_EQ(report.statistics.value().threads, 160'000);
}

TEST(Sampling, ASmallLaunchIsWatchedWholeEvenWithNoTimeLeft) {
    EXPECT_TRUE(finds(sample_alone(painter("out[y * width + x] = make_uchar4(x, y, 0, 255);")), {}));
}

TEST(PackedWrites, EveryElementHasItsOwnThreadWhateverTheBlock) {
    for (const Dim3 block : {Dim3{1, 1, 1}, Dim3{3, 5, 1}, Dim3{7, 7, 1}, Dim3{32, 2, 1}, Dim3{25, 40, 1}}) {
        const play::FrameRequest request = request_of(
            painter("if (x < width && y < height) out[y * width + x] = make_uchar4(x, y, 0, 255);", "size=90x70"),
            {.block = block});
        const inspect::WriteMap map = check::map_shown(check::record_watchable(request));
        const std::uint32_t across = divide_up(90U, block.x);
        for (std::uint32_t pixel = 0; pixel < 90 * 70; ++pixel) {
            const std::uint32_t x = pixel % 90;
            const std::uint32_t y = pixel / 90;
            ASSERT_EQ(map.writers[pixel],
                      (y / block.y * across + x / block.x) * block.count() + y % block.y * block.x + x % block.x)
                << to_string(block) << " " << pixel;
        }
    }
}

}  // namespace
}  // namespace wf::test
