#include <fmt/format.h>
#include <fmt/ranges.h>
#include <gmock/gmock.h>

#include <thread>

#include "core/resources.hpp"
#include "core/text.hpp"
#include "studio/lessons/course.hpp"
#include "studio/lessons/lesson_check.hpp"
#include "studio/lessons/progress.hpp"
#include "support/scratch.hpp"

namespace wf::studio {
namespace {

class BuiltInLesson : public ::testing::TestWithParam<std::size_t> {};

TEST_P(BuiltInLesson, StartFailsForItsOwnReasonAndSolutionPasses) {
    using inspect::Kind;
    // Nothing: the picture is right, and only a goal is missed.
    const std::array<std::optional<Kind>, 10> causes{
        Kind::overwritten, Kind::overwritten, Kind::unwritten, Kind::row_stride, Kind::mismatch, {}, {},
        Kind::race,        Kind::mismatch,    Kind::race};
    const std::vector<Lesson> lessons = built_in_lessons();
    ASSERT_EQ(lessons.size(), causes.size());
    const Lesson& lesson = lessons[GetParam()];
    EXPECT_FALSE(lesson.hint.empty());
    // What the code pane holds of a line at 1280x720.
    for (const std::string_view line : split(lesson.start, "\n")) EXPECT_LE(line.size(), 62U) << line;

    const LessonResult start = check_lesson(lesson, lesson.start);
    EXPECT_FALSE(start.passed);
    EXPECT_EQ(start.report.findings.empty() ? std::nullopt : std::optional(start.report.findings[0].kind),
              causes[GetParam()]);

    const LessonResult solution = check_lesson(lesson, lesson.solution);
    EXPECT_TRUE(solution.passed);
    for (const inspect::Finding& finding : solution.report.findings) ADD_FAILURE() << finding.message;
}

INSTANTIATE_TEST_SUITE_P(Each, BuiltInLesson, ::testing::Range<std::size_t>(0, 10));

TEST(Lesson, BlockShapeFromThePanelCounts) {
    const Lesson lesson = built_in_lessons().at(5);
    EXPECT_TRUE(check_lesson(lesson, lesson.start, {.block = Dim3{64, 2}}).passed);
}

TEST(Lesson, OneThreadAddingEverythingIsNoReduction) {
    const Lesson lesson = built_in_lessons().at(8);
    std::string serial = lesson.solution;
    const std::string_view round = "if (i < pairs) sums[i] += sums[i + pairs];";
    serial.replace(serial.find(round), round.size(),
                   "if (i == 0 && pairs == 1) for (int k = 1; k < 256; ++k) sums[0] += sums[k];");
    const LessonResult mark = check_lesson(lesson, serial);
    EXPECT_FALSE(mark.report.has_error());
    EXPECT_FALSE(mark.passed);
}

TEST(Lesson, TheSolutionIsToldAsItsNewLines) {
    const Lesson lesson = built_in_lessons().at(8);
    EXPECT_THAT(solution_changes(lesson),
                ::testing::ElementsAre(SolutionLine{11, "if (i < pairs) sums[i] += sums[i + pairs];"},
                                       SolutionLine{12, "__syncthreads();"}));
}

TEST(Course, GoesOnWithTheLessonThatWasLeftHalfway) {
    const test::Scratch folder;
    EXPECT_EQ(Course(folder / "p.json", {}).next(), 0U);
    LessonProgress progress(folder / "p.json");
    progress.record("threads", {"a", true});
    EXPECT_EQ(Course(folder / "p.json", {}).next(), 1U);
    progress.record("time", {"b", false});
    EXPECT_EQ(Course(folder / "p.json", {}).next(), 4U);
}

TEST(Lesson, WindowsFilesReadLikeCleanOnes) {
    const std::string_view text = resource("kernels/lessons/09_reduction.md");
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
