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

class CorrectProgram : public ::testing::TestWithParam<const char*> {};

// Most of them paint no picture, and are read as if they did.
TEST_P(CorrectProgram, IsBlamedForNothing) {
    const inspect::Report report =
        check::check_scene(scene::read_source(fmt::format("tests/data/correct_programs/{}.cu", GetParam())));
    SCOPED_TRACE(check::to_text(report, check::Graded::no));
    EXPECT_TRUE(report.statistics);
    for (const inspect::Finding& finding : report.findings) {
        EXPECT_TRUE(finding.may_be_meant || finding.rests_on_guess() || finding.kind == inspect::Kind::flat);
        EXPECT_FALSE(finding.edit);
    }
}

INSTANTIATE_TEST_SUITE_P(Courses, CorrectProgram,
                         ::testing::Values("bitonic", "compact", "downsample", "halo_tiles", "heat_interior_grid",
                                           "histogram_private", "life_ghost", "reduce_in_place", "reduce_shuffle",
                                           "reduce_tree", "row_sums", "scan_blelloch", "scan_hillis", "stencil_1d",
                                           "stencil_3d", "transpose_tiled", "valid_convolution"),
                         [](const auto& test) { return std::string(test.param); });

}  // namespace
}  // namespace wf::test
