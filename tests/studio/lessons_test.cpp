#include <fmt/format.h>
#include <fmt/ranges.h>
#include <gmock/gmock.h>

#include <algorithm>
#include <array>
#include <thread>

#include "core/resources.hpp"
#include "core/text.hpp"
#include "play/offscreen_player.hpp"
#include "sim/executor.hpp"
#include "studio/lessons/course.hpp"
#include "studio/lessons/lesson_check.hpp"
#include "studio/lessons/progress.hpp"
#include "support/scratch.hpp"

namespace wf::studio {
namespace {

Lesson lesson_called(std::string_view key) {
    const std::vector<Lesson> lessons = built_in_lessons();
    return lessons.at(static_cast<std::size_t>(std::ranges::find(lessons, key, &Lesson::key) - lessons.begin()));
}

/// The first finding's kind or, if the result is right, the first goal that is missed. Empty for a pass.
std::string cause_of_failure(const Lesson& lesson, const std::string& text) {
    const LessonResult mark = check_lesson(lesson, text);
    std::string cause;
    if (!mark.report.findings.empty()) {
        cause = to_string(mark.report.findings[0].kind);
    } else {
        for (const Goal& goal : lesson.goals)
            if (cause.empty() && !goal.met(mark.report.statistics.value())) cause = goal.statistic;
    }
    EXPECT_EQ(mark.passed, cause.empty()) << cause;
    return cause;
}

struct LessonCause {
    const char* key;
    const char* cause;
};

constexpr auto lesson_causes = std::to_array<LessonCause>({
    {"hello", "mismatch"},
    {"vector_sum", "overwritten"},
    {"grid_stride", "unwritten"},
    {"threads", "overwritten"},
    {"blocks", "overwritten"},
    {"edges", "unwritten"},
    {"row_stride", "row-stride"},
    {"time", "mismatch"},
    {"divergence", "divergent_warps"},
    {"coalescing", "sectors_per_store"},
    {"shared_memory", "race"},
    {"product", "mismatch"},
    {"tiled_product", "global_loads"},
    {"transpose", "sectors_per_store"},
    {"banks", "bank_conflicts"},
    {"convolution", "uninitialised"},
    {"atomics", "race"},
    {"histogram", "global_atomics"},
    {"reduction", "mismatch"},
    {"scan", "race"},
    {"texture", "mismatch"},
});

class BuiltInLesson : public ::testing::TestWithParam<std::size_t> {};

TEST_P(BuiltInLesson, StartFailsForItsOwnReasonAndSolutionPasses) {
    const std::vector<Lesson> lessons = built_in_lessons();
    ASSERT_EQ(lessons.size(), lesson_causes.size());
    const Lesson& lesson = lessons[GetParam()];
    EXPECT_EQ(lesson.key, lesson_causes.at(GetParam()).key);
    EXPECT_FALSE(lesson.hint.empty());
    EXPECT_NE(lesson.topic, "Other lessons");
    // What the code pane holds of a line at 1280x720.
    for (const std::string_view line : split(lesson.start, "\n")) EXPECT_LE(line.size(), 62U) << line;

    // A learner's first sight of it should be no complaint of the compiler's.
    EXPECT_THAT(compile::build(lesson_source(lesson, lesson.start))->warnings, ::testing::IsEmpty());

    EXPECT_EQ(cause_of_failure(lesson, lesson.start), lesson_causes.at(GetParam()).cause);
    EXPECT_EQ(cause_of_failure(lesson, lesson.solution), "");
}

INSTANTIATE_TEST_SUITE_P(Each, BuiltInLesson, ::testing::Range<std::size_t>(0, lesson_causes.size()),
                         [](const auto& test) { return lesson_causes.at(test.param).key; });

/// Why a lesson's solution fails with one part changed.
std::string cause_with(std::string_view key, std::string_view from, std::string_view to) {
    const Lesson lesson = lesson_called(key);
    EXPECT_THAT(lesson.solution, ::testing::HasSubstr(from));
    return cause_of_failure(lesson, with_replaced(lesson.solution, from, to));
}

TEST(Lesson, AnAnswerThatIsHalfRightDoesNotPass) {
    EXPECT_EQ(cause_with("hello", "blockIdx.x", "blockDim.x"), "mismatch");
    EXPECT_EQ(cause_with("vector_sum", "if (i < n) ", ""), "out-of-bounds");
    EXPECT_EQ(cause_with("grid_stride", "grid=2", "grid=5"), "threads");
    EXPECT_EQ(cause_with("product", "k < INNER", "k < ROWS"), "mismatch");
    EXPECT_EQ(cause_with("tiled_product", "__syncthreads();\n    }", "}"), "race");
    EXPECT_EQ(cause_with("transpose", "= tile[x][y]", "= a[(top + x) * N + left + y]"), "sectors_per_load");
    EXPECT_EQ(cause_with("banks", "TILE + 1", "TILE + 2"), "bank_conflicts");
    EXPECT_EQ(cause_with("convolution", "i >= 0 && i < N ? a[i] : 0", "a[min(max(i, 0), N - 1)]"), "mismatch");
    EXPECT_EQ(cause_with("histogram", "if (x < BINS) counts[x] = 0;", ""), "uninitialised");
    EXPECT_EQ(cause_with("texture", "0.5f + ", ""), "mismatch");
}

TEST(Lesson, AnotherRightAnswerPasses) {
    EXPECT_EQ(cause_with("vector_sum", "block=8 grid=3", "block=32 grid=1"), "");
    EXPECT_EQ(cause_with("banks", "TILE + 1", "TILE + 3"), "");
    EXPECT_EQ(cause_with("convolution", "i >= 0 && i < N ? a[i] : 0", "a[(i + N) % N] * (i >= 0 && i < N)"), "");
}

TEST(Lesson, AShuffleBreaksThePictureUntilTheBarrierIsIn) {
    const Lesson lesson = lesson_called("shared_memory");
    const auto executor = sim::make_executor();
    const auto painted = [&](const std::string& text, std::string_view shuffle) {
        EXPECT_THAT(text, ::testing::HasSubstr("@shuffle 1"));
        return play::paint_image(*executor, lesson_source(lesson, with_replaced(text, "@shuffle 1", shuffle)));
    };
    const Image right = painted(lesson.solution, "");
    EXPECT_TRUE(painted(lesson.solution, "@shuffle 1") == right);
    EXPECT_TRUE(painted(lesson.solution, "@shuffle 2") == right);
    const Image broken = painted(lesson.start, "@shuffle 1");
    std::size_t wrong = 0;
    for (std::size_t i = 0; i < right.pixels.size(); ++i) wrong += broken.pixels[i] == right.pixels[i] ? 0 : 1;
    EXPECT_GT(wrong, right.pixels.size() / 10);
    EXPECT_FALSE(painted(lesson.start, "@shuffle 2") == broken);
    EXPECT_EQ(cause_of_failure(lesson, with_replaced(lesson.start, "@shuffle 1", "")), "race");
}

TEST(Lesson, ALineThatIsNeverPrintedIsNamed) {
    const Lesson lesson = lesson_called("hello");
    EXPECT_EQ(check_lesson(lesson, lesson.start).report.findings.at(0).message,
              "It does not print the reference's line \"Block 0, thread 1\".");
}

TEST(Lesson, ChangingItsArraysIsNoWayToPass) {
    const Lesson lesson = lesson_called("grid_stride");
    EXPECT_FALSE(check_lesson(lesson, with_replaced(lesson.start, "n=20", "n=8")).passed);
}

TEST(Lesson, ExpectsAPictureOrArraysOrLines) {
    EXPECT_EQ(expected_result(lesson_called("threads")).picture.value().size, (Size{32, 32}));
    EXPECT_THAT(expected_result(lesson_called("hello")).printed, ::testing::HasSubstr("Block 1, thread 3\n"));
    const ExpectedResult texture = expected_result(lesson_called("texture"));
    EXPECT_FALSE(texture.picture);
    ASSERT_EQ(texture.arrays.size(), 1U);
    EXPECT_EQ(texture.arrays[0].array.name, "smooth");
    EXPECT_EQ(load(Scalar::f32, &texture.arrays[0].bytes.at(12 * sizeof(float))), 20);
}

TEST(Lesson, BlockShapeFromThePanelCounts) {
    const Lesson lesson = lesson_called("divergence");
    EXPECT_TRUE(check_lesson(lesson, lesson.start, {.block = Dim3{64, 2}}).passed);
}

TEST(Lesson, OneThreadAddingEverythingIsNoReduction) {
    const Lesson lesson = lesson_called("reduction");
    std::string serial = lesson.solution;
    const std::string_view round = "if (i < pairs) sums[i] += sums[i + pairs];";
    serial.replace(serial.find(round), round.size(),
                   "if (i == 0 && pairs == 1) for (int k = 1; k < 256; ++k) sums[0] += sums[k];");
    const LessonResult mark = check_lesson(lesson, serial);
    EXPECT_FALSE(mark.report.has_error());
    EXPECT_FALSE(mark.passed);
}

TEST(Lesson, TheSolutionIsToldAsItsNewLines) {
    const Lesson lesson = lesson_called("reduction");
    EXPECT_THAT(solution_changes(lesson),
                ::testing::ElementsAre(SolutionLine{11, "if (i < pairs) sums[i] += sums[i + pairs];"},
                                       SolutionLine{12, "__syncthreads();"}));
}

TEST(Course, GoesOnWithTheLessonThatWasLeftHalfway) {
    const test::Scratch folder;
    EXPECT_EQ(Course(folder / "p.json", {}).next(), 0U);
    LessonProgress progress(folder / "p.json");
    progress.record("hello", {"a", true});
    EXPECT_EQ(Course(folder / "p.json", {}).next(), 1U);
    progress.record("time", {"b", false});
    EXPECT_EQ(Course(folder / "p.json", {}).next(), 7U);
    progress.record("time", {"b", false, SolutionUse::used});
    EXPECT_EQ(Course(folder / "p.json", {}).next(), 1U);
}

TEST(Lesson, WindowsFilesReadLikeCleanOnes) {
    const std::string_view text = resource("kernels/lessons/19_reduction.md");
    const Lesson clean = parse_lesson("a", text);
    const Lesson windows = parse_lesson("a", fmt::format("\uFEFF{}", fmt::join(split(text, "\n"), "\r\n")));
    EXPECT_EQ(windows.title, "Reduction");
    EXPECT_EQ(windows.paragraphs, clean.paragraphs);
    EXPECT_EQ(windows.paragraphs.size(), 2U);
    EXPECT_EQ(windows.solution, clean.solution);
    EXPECT_EQ(windows.goals.at(1).in_words({.global_loads = 50000}), "Global loads: 50000 (goal: at most 40960)");
}

TEST(Lesson, MistakesInTheFileAreNamed) {
    const auto refused = [](const char* text, const char* cause) {
        EXPECT_THAT([&] { parse_lesson("x.md", text); }, ::testing::ThrowsMessage<Error>(::testing::HasSubstr(cause)));
    };
    refused("# T\n## Goals\n- speed <= 3\n", "x.md:3: There is no statistic 'speed'");
    refused("# T\n## Answer\n", "x.md:2: 'Answer' is not a section");
    refused("# T\n## Start\n```\nx\n```\n", "## Solution");
}

TEST(Course, ASolutionThatDoesNotWorkIsNamedInTheMark) {
    const test::Scratch folder;
    Course course(folder / "p.json", {});
    Document document;
    course.begin(course.add(folder.write("own.md", "# Own\n## Start\n```\nx\n```\n## Solution\n```\ny\n```\n")),
                 document);
    for (course.update(document); course.marking(); course.update(document)) std::this_thread::yield();
    ASSERT_TRUE(course.mark());
    EXPECT_FALSE(course.mark()->passed);
    ASSERT_TRUE(course.mark()->report.has_error());
    EXPECT_THAT(course.mark()->report.findings.at(0).message, ::testing::HasSubstr("The reference Own does not work"));
}

TEST(LessonProgress, LastsAcrossRunsAndWindows) {
    const test::Scratch folder;
    LessonProgress first(folder / "p.json");
    LessonProgress second(folder / "p.json");
    first.record("edges", {"// é", true});
    second.record("time", {"b", false});
    const LessonProgress later(folder / "p.json");
    EXPECT_EQ(later.of("edges"), (LessonWork{"// é", true}));
    EXPECT_EQ(later.of("time").text, "b");
}

TEST(LessonProgress, DamagedFileIsSetAside) {
    const test::Scratch folder;
    EXPECT_FALSE(LessonProgress(folder.write("p.json", "{\"lessons\": {")).of("edges").passed);
    EXPECT_EQ(test::read(folder / "p.json.damaged"), "{\"lessons\": {");
}

}  // namespace
}  // namespace wf::studio
