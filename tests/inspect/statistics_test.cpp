#include "inspect/inspection.hpp"
#include "inspect/kernels.hpp"

namespace wf::test {
namespace {

/// Of a kernel that computes `v` and stores it, in 8 blocks of 8 warps.
inspect::Inspection survey_of(std::string_view body) {
    return check::examine_frame(
        request_of(painter(fmt::format("{}\n out[y * width + x] = make_uchar4(v, 0, 0, 255);", body))),
        {.cost_maps = true});
}

std::uint64_t divergent_warps(std::string_view body) {
    return survey_of(body).report.statistics.value().divergent_warps;
}

TEST(Divergence, CountsWarpsWhoseLanesRunDifferentStatements) {
    EXPECT_EQ(divergent_warps("int v; if (x % 2) v = 1; else v = 2;"), 64U);
    EXPECT_EQ(divergent_warps("int v = 0;\n if (x < 5)\n v = 1;"), 16U);
    EXPECT_EQ(divergent_warps("int v = 0; for (int k = 0; k < y; ++k) v += k;"), 64U);
    EXPECT_EQ(divergent_warps("int v = 0;\n switch (x / 40) {\n case 0: v = 5; break;\n case 1: v = y; }"), 16U);
    EXPECT_EQ(divergent_warps("int v; if (y / 2 % 2) v = 1; else v = 2;"), 0U);
}

TEST(Divergence, LeavesOutExpressionsAndLibraries) {
    EXPECT_EQ(divergent_warps("int v = x % 2 ? y : x;"), 0U);
    EXPECT_EQ(divergent_warps("int v = 0;\n if (x % 2 &&\n y < 0) v = 1;"), 0U);
    EXPECT_EQ(divergent_warps("int v = 0; if (x % 2 || y >= 0) v = x > 3 ? y : x;"), 0U);
    EXPECT_EQ(divergent_warps("int v = 1 + sinf(x % 2 * 1e9f);"), 0U);
}

TEST(SmallBlocks, EachIsAWarpOfItsOwn) {
    const scene::Source source =
        painter("int v = 0;\n if (x % 6 == 0) v = 1;\n out[y * width + x] = make_uchar4(v, 0, 0, 255);", "size=120x80");
    // A block of 3 has a multiple of 6 in every other one, and its 12 bytes lie in two sectors for two blocks in eight.
    for (const auto& [block, divergent, sectors] : {std::tuple(1U, 0, 1.0), {2, 20, 1}, {3, 20, 1.25}, {8, 15, 1}}) {
        const inspect::Inspection found = check::examine_frame(request_of(source, {.block = Dim3{block, 1, 1}}));
        const Statistics statistics = found.report.statistics.value();
        EXPECT_EQ(statistics.warps, 9600 / block);
        EXPECT_EQ(statistics.divergent_warps, 80 * divergent) << block;
        EXPECT_EQ(statistics.sectors_per_store, sectors) << block;
        EXPECT_EQ(found.costs.lines.at(7).warps, statistics.warps);
        EXPECT_EQ(found.costs.lines.at(7).threads, 9600);
    }
}

TEST(Memory, CountsBankConflicts) {
    const auto conflicts = [](int stride) {
        return survey_of(fmt::format("__shared__ int s[256 * 33]; int i = threadIdx.y * 16 + threadIdx.x;\n"
                                     "s[i * {0}] = x; __syncthreads(); int v = s[(255 - i) * {0}];",
                                     stride))
            .report.statistics.value()
            .bank_conflicts;
    };
    EXPECT_EQ(conflicts(1), 0U);
    EXPECT_EQ(conflicts(2), 2U * 64);
    EXPECT_EQ(conflicts(32), 2U * 64 * 31);
    EXPECT_EQ(conflicts(33), 0U);
}

TEST(Memory, CountsSectorsForEachWarpAndLine) {
    const inspect::Inspection inspection = survey_of("int v = x;");
    EXPECT_EQ(inspection.report.statistics.value().sectors_per_store, 4);
    EXPECT_THAT(inspection.costs.warp_sectors, ::testing::Each(4));
    EXPECT_EQ(inspection.costs.line_memory.at(6).stores.accesses, 64U);
}

TEST(Costs, CountLinesAndEachThreadsInstructions) {
    const inspect::Inspection inspection = survey_of("float v = 0;\n for (int k = 0; k < x; ++k)\n v = cosf(v);");
    const std::uint64_t rounds = 32 * (63 * 64 / 2);
    EXPECT_EQ(inspection.costs.lines.at(5).threads, 2048U);
    EXPECT_EQ(inspection.costs.lines.at(6).threads, rounds + 2048);
    EXPECT_EQ(inspection.costs.lines.at(7).threads, rounds);
    const auto instructions = [&](int x) {
        return inspection.costs.thread_instructions[inspection.writes_of("out")->writer({x, 3})];
    };
    EXPECT_GT(instructions(0), 5U);
    EXPECT_GT(instructions(15), 5 * instructions(0));
    EXPECT_GT(instructions(63), 3 * instructions(15));
}

}  // namespace
}  // namespace wf::test
