#include "check/grading/grading.hpp"
#include "check/grading/roster.hpp"
#include "grading/submissions.hpp"

namespace wf::test {
namespace {

class KnownAnswers : public ::testing::TestWithParam<std::string> {};

TEST_P(KnownAnswers, EachSubmissionGetsTheVerdictThatItsNameStartsWith) {
    const std::filesystem::path task = "tests/data/grading/" + GetParam();
    check::CheckOptions options{.reference = scene::read_source(task / "solution.cu")};
    const auto solution = std::make_shared<const check::Solution>(scene::Settings(), options);
    check::check_solution(*solution, options);
    options.reference = solution;
    const auto submissions = check::list_class({task / "class"}, task / "solution.cu");
    ASSERT_GE(submissions.size(), 3U);
    for (const check::Submission& submission : submissions) {
        const std::string name = std::filesystem::path(submission.name).stem();
        options.others = check::others_work(submission, submissions);
        // Its compile never ends, and the test need not wait long to see that.
        options.time_limit = name == "ungraded_huge_array" ? std::optional(std::chrono::seconds(2)) : std::nullopt;
        EXPECT_TRUE(
            gets(name.substr(0, name.find('_')), check::check_scene(scene::read_source(submission.name), {}, options)));
    }
}

INSTANTIATE_TEST_SUITE_P(Task, KnownAnswers, ::testing::Values("mandelbrot", "product", "ripple"),
                         [](const auto& task) { return task.param; });

}  // namespace
}  // namespace wf::test
