// The .out files are what the same programs printed on a GPU.

#include "programs/programs.hpp"

namespace wf::test {
namespace {

using ::testing::HasSubstr;
using ::testing::IsEmpty;

std::vector<std::string> programs_in(const std::string& folder) {
    std::vector<std::string> names;
    for (const auto& entry : std::filesystem::directory_iterator(known_program(folder)))
        if (entry.path().extension() == ".cu") names.push_back(entry.path().stem());
    std::ranges::sort(names);
    return names;
}

class KnownProgram : public ProgramTest, public ::testing::WithParamInterface<std::string> {};
class CorrectProgram : public KnownProgram {};
class WrongProgram : public KnownProgram {};
class MisusedApi : public KnownProgram {};

TEST_P(CorrectProgram, PrintsWhatAGpuDoesAndIsNotBlamed) {
    const Outcome outcome = run_file(known_program("correct/" + GetParam() + ".cu"));
    EXPECT_EQ(outcome.status, 0) << outcome.err;
    for (const nlohmann::json& finding : report.at("findings")) EXPECT_NE(finding.at("severity"), "error") << finding;
    if (const std::string answer = known_program("correct/" + GetParam() + ".out"); std::filesystem::exists(answer)) {
        EXPECT_EQ(outcome.out, read(answer));
    }
}

TEST_P(WrongProgram, HasItsCauseNamedFirst) {
    const std::string name = GetParam() + ".cu";
    const nlohmann::json expected = nlohmann::json::parse(read(known_program("mistakes/expected.json"))).at(name);
    run_file(known_program("mistakes/" + name));
    ASSERT_THAT(report.at("findings"), ::testing::Not(IsEmpty()));
    const nlohmann::json& first = report.at("findings").at(0);
    EXPECT_EQ(first.at("kind"), expected.at("kind")) << first;
    EXPECT_THAT(first.value("message", "") + first.value("fix", ""), HasSubstr(expected.value("says", "")));
    if (expected.contains("line")) {
        EXPECT_THAT(expected.at("line").get<int>(),
                    ::testing::AnyOf(first.value("line", 0), first.value("fix_line", 0)))
            << first;
    }
}

TEST_P(MisusedApi, GivesCudasOwnCodes) {
    EXPECT_EQ(run_file(known_program(GetParam() + ".cu")).out, read(known_program(GetParam() + ".out")));
}

const auto own_name = [](const auto& which) { return which.param; };
INSTANTIATE_TEST_SUITE_P(Of, CorrectProgram, ::testing::ValuesIn(programs_in("correct")), own_name);
INSTANTIATE_TEST_SUITE_P(Of, WrongProgram, ::testing::ValuesIn(programs_in("mistakes")), own_name);
INSTANTIATE_TEST_SUITE_P(Of, MisusedApi, ::testing::ValuesIn(programs_in(".")), own_name);

}  // namespace
}  // namespace wf::test
