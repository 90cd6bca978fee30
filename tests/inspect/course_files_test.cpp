#include "inspect/kernels.hpp"

// Each file's first lines say what is right for it.
namespace wf::test {
namespace {

inspect::Report check_course_file(std::string_view name, const scene::Settings& settings = {}) {
    return check::check_scene(scene::read_source(fmt::format("tests/data/course_findings/{}.cu", name)), settings);
}

TEST(CourseFindings, AnAtomicLoadDoesNotRace) { EXPECT_TRUE(finds(check_course_file("atomic_load"), {})); }

TEST(CourseFindings, NineBytesDoNotFitInOne) {
    const inspect::Report report = check_course_file("byte_sum");
    ASSERT_TRUE(finds(report, {{"overflow", any_count}}));
    EXPECT_EQ(report.findings[0].line, 9);
    EXPECT_EQ(report.findings[0].severity(), Severity::warning);
    EXPECT_EQ(report.findings[0].edit.value().lines.at(0).text, "int sum = 0;");
}

TEST(CourseFindings, AReturnBeforeABarrierIsNoError) {
    const inspect::Report report = check_course_file("early_return");
    EXPECT_TRUE(finds(report, {{"barrier", 208 * 160 - 200 * 150}}));
    EXPECT_EQ(report.verdict(), inspect::Verdict::pass);
}

TEST(CourseFindings, LoopsLeftFromTheCpuAreFoundWithoutRunningEveryThread) {
    const inspect::Report report =
        check::examine_frame(request_of(scene::read_source("tests/data/course_findings/every_thread_paints_all.cu")))
            .report;
    ASSERT_TRUE(finds(report, {{"overwritten", 1280 * 720}}));
    EXPECT_THAT(report.findings[0].message, ::testing::StartsWith("The CPU's loops are still there"));
    EXPECT_EQ(report.verdict(), inspect::Verdict::fail);
    EXPECT_FALSE(report.statistics);
}

TEST(CourseFindings, AccessesThatPtxasMergesHaveNoBankConflict) {
    const inspect::Report report = check_course_file("merged_accesses");
    EXPECT_TRUE(finds(report, {}));
    EXPECT_EQ(report.statistics.value().bank_conflicts, 0U);
}

TEST(CourseFindings, VolatileMayComeBeforeShared) {
    EXPECT_TRUE(finds(check_course_file("volatile_shared", {.size = Size{64, 32}}), {}));
}

}  // namespace
}  // namespace wf::test
