#include "inspect/kernels.hpp"
#include "inspect/maps/footprint.hpp"
#include "inspect/maps/slow_motion.hpp"

namespace wf::test {
namespace {

using inspect::SlowMotion;

std::shared_ptr<const inspect::WriteMap> map_of(const scene::Source& source, const scene::Settings& settings = {}) {
    return std::make_shared<const inspect::WriteMap>(check::map_shown(play::record(request_of(source, settings))));
}

TEST(WriteMap, FollowsWhatThreadsDidRatherThanTheUsualMapping) {
    const auto map = map_of(case_named("column_major"));
    EXPECT_EQ(map->numbering.name(map->writer({10, 70})), "thread (6, 2) of block (2, 1)");
    EXPECT_EQ(map->numbering.place(map->writer({10, 70})).warp(), 2U);
    EXPECT_EQ(map->writer({128, 0}), inspect::no_thread);
}

TEST(WriteMap, PlacesSpareThreadsPastTheEdge) {
    const auto map = map_of(case_named("edge_divergence"));
    const inspect::Footprint footprint = inspect::find_footprint(*map).value();
    EXPECT_EQ(footprint.width, 208);
    EXPECT_EQ(footprint.height, 160);
    EXPECT_EQ(map->numbering.name(footprint.thread_at({207, 159}, *map)), "thread (15, 15) of block (12, 9)");
    EXPECT_EQ(footprint.thread_at({33, 47}, *map), map->writer({33, 47}));
    EXPECT_EQ(footprint.thread_at({208, 0}, *map), inspect::no_thread);
}

TEST(WriteMap, GivesAGridStrideLoopNoFootprint) {
    EXPECT_FALSE(inspect::find_footprint(
        *map_of(painter("for (; x < width * height; x += 64) out[x].x = 1;", "size=20x20 block=32 grid=2"))));
}

TEST(SlowMotion, GoesBlockByBlockAndWarpByWarp) {
    const auto map = map_of(case_named("edge_divergence"));
    const SlowMotion motion(map);
    const auto state = [&](Pixel pixel) { return motion.state(map->numbering.place(map->writer(pixel)), 10); };
    ASSERT_EQ(motion.length(), 1040U);
    EXPECT_EQ(state({15, 15}), SlowMotion::State::painted);
    EXPECT_EQ(state({16, 1}), SlowMotion::State::painted);
    EXPECT_EQ(state({16, 2}), SlowMotion::State::just_painted);
    EXPECT_EQ(state({16, 4}), SlowMotion::State::block_running);
    EXPECT_EQ(state({32, 0}), SlowMotion::State::waiting);
    EXPECT_EQ(motion.next_block(10), 16U);
    EXPECT_EQ(motion.previous_block(10), 8U);
    EXPECT_EQ(motion.previous_block(8), 0U);
    for (std::uint32_t position = 0; position <= motion.length(); ++position)
        ASSERT_EQ(motion.position_at(motion.progress_at(position)), position);
}

TEST(SlowMotion, FollowsARecordedSchedule) {
    const auto map = map_of(painter("out[x].x = 1;", "size=96x1 block=32 grid=3"));
    const Schedule schedule{{3, 1, 1}, {{0, 2, 3}, {1, 0, 2.5}, {0, 0, 1}}, 3};
    const SlowMotion motion(map, &schedule);
    ASSERT_TRUE(motion.recorded());
    EXPECT_EQ(motion.latest(1).block_number, 2U);
    EXPECT_EQ(motion.latest(3).block_number, 0U);
    EXPECT_EQ(motion.state(map->numbering.place(32), 0), SlowMotion::State::block_running);
    EXPECT_EQ(motion.state(map->numbering.place(0), 0), SlowMotion::State::waiting);
    const Schedule other{{2, 1, 1}, {{}, {}}, 1};
    EXPECT_FALSE(SlowMotion(map, &other).recorded());
}

}  // namespace
}  // namespace wf::test
