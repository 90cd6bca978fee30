#include "lab/schedule.hpp"

#include <gmock/gmock.h>

#include <set>

#include "gpu/kernels.hpp"
#include "lab/scenes.hpp"
#include "ptx/guard.hpp"
#include "ptx/trace.hpp"
#include "support/backends.hpp"

namespace wf::lab {
namespace {

using testing::ElementsAre;

class Trace : public test::OnBackends {};
WF_ON_BACKENDS(Trace);

TEST_P(Trace, TimesEveryBlockAndChangesNoResult) {
    const auto plain = make_executor(false);
    ptx::BlockTimer tracer(*plain, "k");
    const auto guarded = ptx::with_guards(tracer, 5);
    test::IntKernel kernel(*guarded,
                           test::int_kernel_ptx("if (i >= 64) return; float x = i; while (n--) x = x * x + 0.1f;"
                                                "out[i] = in[i] + (x == -1);"));
    EXPECT_TRUE(kernel.run(2000, {.grid = {3}, .block = {32}}).faults.empty());
    EXPECT_EQ(kernel.out()[63], 163);
    const Schedule schedule = tracer.schedule();
    ASSERT_EQ(schedule.blocks.size(), 3U);
    EXPECT_EQ(std::ranges::min(schedule.blocks, {}, &BlockRun::start).start, 0);
    EXPECT_GT(schedule.blocks[1].end, schedule.blocks[1].start);
    EXPECT_EQ(schedule.seconds, std::ranges::max(schedule.blocks, {}, &BlockRun::end).end);
    EXPECT_THROW(kernel.run(0, {.grid = {4096, 4096}}), Error);
}

TEST(RealSchedule, UsesEveryMultiprocessor) {
    WF_NEEDS_GPU();
    const play::FrameRequest request =
        test::lab_subject(scene::built_in_source("mandelbrot"), {.size = Size{1920, 1088}, .block = Dim3{16, 16}});
    const Schedule schedule = record_schedule(test::gpu_device(), true, request);
    EXPECT_EQ(schedule.grid, (Dim3{120, 68}));
    std::set<std::uint32_t> used;
    for (const BlockRun& block : schedule.blocks) used.insert(block.multiprocessor);
    EXPECT_EQ(std::ssize(used), test::gpu_device()->info().multiprocessors);
    EXPECT_GT(schedule.blocks.back().start, schedule.blocks.front().start);
}

TEST(ScheduleTables, ShowTheLoadOverTimeAndEachBlock) {
    const Schedule schedule{.grid = {2, 2}, .blocks = {{0, 0, 4}, {1, 0, 1}, {0, 1, 2}, {1, 3, 4}}, .seconds = 4};
    EXPECT_THAT(timeline(schedule, 2).values, ElementsAre(1.5, 1, 0.5, 0.5));
    EXPECT_THAT(block_map(schedule, BlockFact::duration, 8).values, ElementsAre(4, 1, 1, 1));
    EXPECT_THAT(block_map(schedule, BlockFact::multiprocessor, 8).values, ElementsAre(0, 1, 0, 1));
    EXPECT_THAT(block_map(schedule, BlockFact::start, 1).values, ElementsAre(0));
}

}  // namespace
}  // namespace wf::lab
