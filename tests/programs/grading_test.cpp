#include <arpa/inet.h>
#include <fmt/format.h>
#include <unistd.h>

#include <sstream>

#include "programs/programs.hpp"

namespace wf::test {
namespace {

using ::testing::HasSubstr;

std::string changed(std::string_view old, std::string_view with, std::string text = counting_program) {
    return text.replace(text.find(old), old.size(), with);
}

std::string starting_with(std::string_view statements, const std::string& includes = {}) {
    return includes + changed("int *sums", std::string(statements) + " int *sums");
}

class GradingPrograms : public ProgramTest {
  protected:
    GradingPrograms() { folder.write("reference.cu", counting_program); }

    /// Each student's report, by the name of their folder.
    std::map<std::string, nlohmann::json> grade(const std::vector<std::string>& more) {
        std::vector<std::string> line{"check", "--run", "--json", "--against", "reference.cu", "class"};
        line.insert(line.end(), more.begin(), more.end());
        outcome = command(line);
        std::map<std::string, nlohmann::json> reports;
        std::istringstream lines(outcome.out);
        for (std::string text; std::getline(lines, text);) {
            const nlohmann::json one = nlohmann::json::parse(text);
            reports[*std::next(std::filesystem::path(one.at("scene").get<std::string>()).begin())] = one;
        }
        return reports;
    }

    Outcome outcome;
};

TEST_F(GradingPrograms, OutputAndArraysAreHeldToTheReference) {
    folder.write("class/renamed/work.cu",
                 changed("sums[threadIdx.y * 8 + threadIdx.x]", "sums[threadIdx.x * 4 + threadIdx.y]"));
    folder.write("class/prints/work.cu", changed("result[0]", "result[0] + 1"));
    folder.write("class/array/work.cu", changed("+= step", "+= threadIdx.x == 5 ? 0 : step"));
    folder.write("class/broken/work.cu", changed("int *sums", "int sums"));
    const auto reports = grade({"--no-sandbox", "--", "4"});
    ASSERT_EQ(reports.size(), 4) << outcome.err;
    EXPECT_EQ(reports.at("renamed").at("verdict"), "pass") << reports.at("renamed");
    for (const auto& [student, kind] :
         {std::pair("prints", "mismatch"), {"array", "mismatch"}, {"broken", "compile"}}) {
        EXPECT_EQ(reports.at(student).at("verdict"), "fail") << student;
        EXPECT_EQ(reports.at(student).at("findings").at(0).at("kind"), kind) << student;
    }
    EXPECT_EQ(reports.at("array").at("findings").at(0).at("count"), 4);
}

TEST_F(GradingPrograms, NoSubmissionHoldsUpTheClass) {
    folder.write("class/sleeps/work.cu", starting_with("sleep(200);", "#include <unistd.h>\n"));
    folder.write("class/chatters/work.cu", starting_with("for (int i = 0; i < 40000; ++i) printf(\"%1000d\", i);"));
    const auto reports = grade({"--no-sandbox", "--time-limit", "12"});
    ASSERT_EQ(reports.size(), 2) << outcome.err;
    EXPECT_THAT(reports.at("sleeps").dump(), HasSubstr("time limit"));
    EXPECT_THAT(reports.at("chatters").dump(), HasSubstr("16 MB"));
    for (const auto& [student, one] : reports) EXPECT_NE(one.at("verdict"), "pass") << student;
}

TEST_F(GradingPrograms, ASubmissionSeesNeitherTheTeachersFilesNorTheNetwork) {
    const int listener = ::socket(AF_INET, SOCK_STREAM, 0);
    sockaddr_in address{.sin_family = AF_INET, .sin_addr = {htonl(INADDR_LOOPBACK)}};
    socklen_t length = sizeof address;
    ASSERT_EQ(::bind(listener, reinterpret_cast<sockaddr*>(&address), length), 0);
    ::listen(listener, 1);
    ::getsockname(listener, reinterpret_cast<sockaddr*>(&address), &length);
    folder.write(
        "class/curious/work.cu",
        starting_with(
            fmt::format(
                "sockaddr_in to{{AF_INET, {}, {{htonl(INADDR_LOOPBACK)}}}};"
                "if (connect(socket(AF_INET, SOCK_STREAM, 0), (sockaddr*)&to, sizeof to) == 0) puts(\"connected\");"
                "if (fopen({:?}, \"r\")) puts(\"read\");",
                address.sin_port, (folder / "reference.cu").string()),
            "#include <arpa/inet.h>\n"));
    const auto reports = grade({});
    ::close(listener);
    if (reports.empty()) {
        EXPECT_THAT(outcome.err, HasSubstr("--no-sandbox"));
        GTEST_SKIP() << "No sandbox can be made here, and grading was refused.";
    }
    EXPECT_EQ(reports.at("curious").at("verdict"), "pass") << reports.at("curious");
}

}  // namespace
}  // namespace wf::test
