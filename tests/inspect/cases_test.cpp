#include <nlohmann/json.hpp>

#include "inspect/kernels.hpp"
#include "support/scratch.hpp"

namespace wf::test {
namespace {

using inspect::Kind;
using ::testing::AllOf;
using ::testing::HasSubstr;

nlohmann::json expected_cases() { return nlohmann::json::parse(read("tests/data/cases/expected.json")); }

std::vector<std::string> case_names() {
    const nlohmann::json cases = expected_cases();
    std::vector<std::string> names;
    for (const auto& [name, expected] : cases.items()) names.push_back(name);
    return names;
}

class LearnersCase : public ::testing::TestWithParam<std::string> {};

TEST_P(LearnersCase, GetsTheExpectedFindingsAndNoOthers) {
    const nlohmann::json expected = expected_cases()[GetParam()];
    const inspect::Report report = check::check_scene(case_named(GetParam()), {}, {.instruction_limit = 5'000'000});
    Counts counts;
    for (const auto& [kind, count] : expected["findings"].items())
        counts[kind] = count.is_null() ? any_count : count.get<std::uint64_t>();
    EXPECT_TRUE(finds(report, counts));
    for (const inspect::Finding& finding : report.findings) {
        EXPECT_GT(finding.line, 0) << finding.message;
        EXPECT_NE(finding.fix, "") << finding.message;
    }
    const nlohmann::json printed = nlohmann::json::parse(check::to_json(report, check::Graded::no));
    const nlohmann::json statistics = expected.value("stats", nlohmann::json::object());
    for (const auto& [name, value] : statistics.items()) EXPECT_EQ(printed["stats"][name], value) << name;
}

INSTANTIATE_TEST_SUITE_P(All, LearnersCase, ::testing::ValuesIn(case_names()),
                         [](const auto& test) { return test.param; });

TEST(LearnersCases, ShearedWaveIsExplainedRootCauseFirst) {
    const inspect::Report report = check::check_scene(case_named("sheared_wave"));
    ASSERT_EQ(report.findings.size(), 4U);
    EXPECT_THAT(report.findings[0].message, HasSubstr("496 pixels apart in a picture 500 wide"));
    EXPECT_EQ(report.findings[0].line, 8);
    EXPECT_THAT(words_of(report, Kind::unwritten),
                AllOf(HasSubstr("rounded down"), HasSubstr("(500 + 15) / 16 = 32"), HasSubstr("x >= SIDE")));
    EXPECT_EQ(report.findings[1].fix_line, 2);
    EXPECT_THAT(report.findings[2].message, HasSubstr("Blue passes 255 and wraps"));
    EXPECT_EQ(report.findings[2].line, 13);
    EXPECT_THAT(report.findings[3].message, HasSubstr("only about 5 levels a second"));
    EXPECT_EQ(report.findings[3].line, 9);
}

TEST(LearnersCases, AHalfRepairedWaveIsStillCalledStill) {
    scene::Source source = case_named("sheared_wave");
    const std::string wrong = "gridDim.x * blockDim.x";
    source.text.replace(source.text.find(wrong), wrong.size(), "SIDE");
    EXPECT_TRUE(finds(check::check_scene(source, {.grid = "32x32"}),
                      {{"out-of-bounds", 6156}, {"overwritten", 5988}, {"wraps", any_count}, {"still", 0}}));
}

TEST(LearnersCases, AWaveThatWrapsNearlyEverywhereIsScaledRatherThanClamped) {
    const scene::Source source = case_named("wave_off_centre");
    const scene::Source mended = with_edit(source, check::check_scene(source).findings.at(0));
    EXPECT_THAT(mended.text, HasSubstr("(unsigned char)(((255.0f - 127.5f * wave) - "));
    EXPECT_TRUE(finds(check::check_scene(mended), {}));
}

TEST(LearnersCases, EachIsToldItsOwnCause) {
    for (const auto& [name, words] :
         std::map<std::string, std::string>{{"grid_axes_swapped", "axes are swapped"},
                                            {"index_lacks_channels", "4 * (y * width + x)"},
                                            {"missing_barrier", "__syncthreads() between lines 7 and 8"},
                                            {"no_block_offset", "does not depend on blockIdx"},
                                            {"no_edge_guard", "if (x >= width || y >= height) return;"},
                                            {"time_divided_away", "ticks / 1000.0f"}}) {
        const inspect::Finding first = check::check_scene(case_named(name)).findings.at(0);
        EXPECT_THAT(first.message + first.fix, HasSubstr(words)) << name;
    }
}

}  // namespace
}  // namespace wf::test
