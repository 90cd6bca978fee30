#include <gmock/gmock.h>

#include <algorithm>
#include <nlohmann/json.hpp>

#include "core/text.hpp"
#include "support/process.hpp"
#include "support/scratch.hpp"

namespace wf::test {
namespace {

using ::testing::HasSubstr;
using ::testing::StartsWith;

std::string case_file(std::string_view name) { return "tests/data/cases/" + std::string(name) + ".cu"; }

TEST(CheckCommand, ListsFindingsAsACompilerWould) {
    const Outcome outcome = warpfield({"check", case_file("grid_rounded_down")});
    EXPECT_EQ(outcome.status, 1);
    EXPECT_THAT(outcome.out, StartsWith(case_file("grid_rounded_down") +
                                        ":7: error: The grid covers 192 x 144 of 200 x 150 pixels."));
    EXPECT_THAT(outcome.out, HasSubstr("optimises further"));
}

TEST(CheckCommand, SaysWhatWasAssumedEvenWithNoFinding) {
    const Scratch folder;
    const auto file = folder.write("a.cu",
                                   "// @launch size=8x1 block=8\n__global__ void k(float* out, float gain) { "
                                   "out[threadIdx.x] = gain * threadIdx.x; }");
    const Outcome outcome = warpfield({"check", file});
    EXPECT_THAT(outcome.out, HasSubstr("no findings"));
    EXPECT_THAT(outcome.err, ::testing::ContainsRegex("assumed: .*gain"));
}

TEST(CheckCommand, PrintsOneObjectALineAndPassesWarnings) {
    const Outcome outcome = warpfield({"check", "--json", case_file("highlight_wraps"), case_file("edge_divergence")});
    EXPECT_EQ(outcome.status, 0);
    const auto lines = split(trim(outcome.out), "\n");
    ASSERT_EQ(lines.size(), 2U);
    const auto wraps = nlohmann::json::parse(lines[0])["findings"][0];
    EXPECT_EQ(wraps["kind"], "wraps");
    EXPECT_EQ(wraps["severity"], "warning");
    EXPECT_EQ(wraps["count"], 3936);
    EXPECT_EQ(wraps["line"], 8);
    EXPECT_EQ(nlohmann::json::parse(lines[1])["launch"],
              nlohmann::json::parse(R"({"size": [200, 150], "grid": [13, 10, 1], "block": [16, 16, 1]})"));
}

TEST(CheckCommand, GradesAClassWithoutStoppingAtBrokenFiles) {
    const Scratch folder;
    const std::string solution = read(case_file("edge_divergence"));
    const auto changed = [&](std::string_view from, std::string_view to) {
        return std::string(solution).replace(solution.find(from), from.size(), to);
    };
    folder.write("solution.cu", solution);
    folder.write("binary.cu", std::string("\xff\xfe\0\x01 __global__ \x80", 17));
    folder.write("=a, \"b\".cu", changed("90", "99"));
    folder.write("texture.cu", changed("90", "tex2D<float>(1, x, y)"));
    const Outcome outcome = warpfield({"check", "--csv", "--against", "solution.cu", "binary.cu", "missing.cu",
                                       "=a, \"b\".cu", "texture.cu", "solution.cu"},
                                      {}, folder.path());
    EXPECT_EQ(outcome.status, 1);
    EXPECT_THAT(split(trim(outcome.out), "\n"),
                ::testing::ElementsAre(StartsWith("scene,verdict,"), StartsWith("binary.cu,ungraded,"),
                                       StartsWith("missing.cu,ungraded,"),
                                       StartsWith("\"'=a, \"\"b\"\".cu\",fail,1,0,mismatch"),
                                       StartsWith("texture.cu,ungraded,"), StartsWith("solution.cu,pass,0,0")));
}

constexpr std::string_view small_solution = R"(// @launch size=16x16 block=16x16
__constant__ int level = 7;
__global__ void paint(uchar4* out) { out[threadIdx.y * 16 + threadIdx.x] = make_uchar4(level, 0, 0, 255); })";

std::string edited_solution(std::string_view from, std::string_view to) {
    return std::string(small_solution).replace(small_solution.find(from), from.size(), to);
}

TEST(CheckCommand, GradesEveryFileInAFolderAndCountsTheVerdicts) {
    const Scratch folder;
    folder.write("none/notes.txt", "");
    for (const char* name :
         {"class/solution.cu", "class/b/Zoë (1).CU", "class/._a.cu", "class/.git/c.cu", "class/notes.txt"})
        folder.write(name, small_solution);
    folder.write("class/a.cu", "");
    const Outcome outcome = warpfield({"check", "class", "--csv", "--against", "class/solution.cu"}, {}, folder.path());
    EXPECT_EQ(outcome.status, 1);
    EXPECT_THAT(split(trim(outcome.out), "\n"),
                ::testing::ElementsAre(StartsWith("scene,"), StartsWith("class/a.cu,fail"),
                                       StartsWith("class/b/Zoë (1).CU,pass")));
    EXPECT_EQ(outcome.err,
              "class/notes.txt: note: It gets no row, since it is no .cu file.\n2 scenes: 1 pass, 1 fail\n");
    EXPECT_THAT(warpfield({"check", "none"}, {}, folder.path()).err, HasSubstr("no .cu file to check in none"));
}

TEST(CheckCommand, GivesEachFolderARowAndGoesOnAfterACompileThatNeverEnds) {
    const Scratch folder;
    folder.write("solution.cu", small_solution);
    folder.write("class/ana/k.cu",
                 edited_solution(
                     "out[", "float a[1920 * 1080] = {1}; a[threadIdx.x] = 2; out[int(a[threadIdx.y])].x = 1; out["));
    folder.write("class/ben/k.zip", "");
    const Outcome slow =
        warpfield({"check", "class", "--csv", "--against", "solution.cu", "--time-limit", "0.5"}, {}, folder.path());
    EXPECT_EQ(slow.status, 1);
    EXPECT_THAT(split(trim(slow.out), "\n"),
                ::testing::ElementsAre(StartsWith("scene,"), StartsWith("class/ana/k.cu,ungraded"),
                                       StartsWith("class/ben,ungraded")));
}

TEST(CheckCommand, TakesAToleranceWithAReference) {
    const Scratch folder;
    folder.write("solution.cu", small_solution);
    folder.write("a.cu", edited_solution("= 7", "= 10"));
    const auto status_with = [&](const char* option, const char* value) {
        return warpfield({"check", "a.cu", "--against", "solution.cu", option, value}, {}, folder.path()).status;
    };
    EXPECT_EQ(status_with("--tolerance", "2"), 1);
    EXPECT_EQ(status_with("--tolerance", "3"), 0);
    EXPECT_EQ(status_with("--tolerance", "much"), 2);
    EXPECT_EQ(status_with("--time-limit", "0"), 2);
    EXPECT_EQ(warpfield({"check", "ripple", "--tolerance", "3"}).status, 2);
}

TEST(CheckCommand, AMistakeOfTheTeachersFailsNobody) {
    const Scratch folder;
    folder.write("a.cu", small_solution);
    folder.write("stray.cu", edited_solution("* 16", "* 17"));
    for (const auto& [option, value, cause] :
         {std::tuple("--against", "stray.cu", "The reference stray.cu does not work"),
          std::tuple("--image", "absent.png", "absent.png")}) {
        const Outcome outcome = warpfield({"check", "--csv", "a.cu", option, value}, {}, folder.path());
        EXPECT_EQ(outcome.status, 1);
        EXPECT_EQ(outcome.out, "");
        EXPECT_THAT(outcome.err, HasSubstr(cause));
    }
}

TEST(CheckCommand, ASetMustFitAtLeastOneOfTheScenes) {
    const Scratch folder;
    folder.write("a.cu", small_solution);
    folder.write("b.cu", edited_solution("uchar4* out", "uchar4* out, float gain"));
    const auto with = [&](const char* assignment) {
        return warpfield({"check", "a.cu", "b.cu", "--set", assignment}, {}, folder.path());
    };
    const Outcome given = with("gain=2");
    EXPECT_EQ(given.status, 0);
    EXPECT_EQ(given.err, "");
    EXPECT_EQ(with("gian=2").status, 2);
    EXPECT_EQ(with("gain=much").status, 2);
}

TEST(CheckCommand, TellsWrongUsageFromAWrongScene) {
    EXPECT_EQ(warpfield({"check"}).status, 2);
    EXPECT_EQ(warpfield({"check", "ripple", "--json", "--csv"}).status, 2);
    EXPECT_EQ(warpfield({"check", "ripple", "--set", "nothing=1"}).status, 2);
    const Outcome outcome = warpfield({"check", "ripple", "--against", "missing.cu"});
    EXPECT_EQ(outcome.status, 1);
    EXPECT_THAT(outcome.err, HasSubstr("missing.cu"));
}

}  // namespace
}  // namespace wf::test
