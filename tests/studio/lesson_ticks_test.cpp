#include <gtest/gtest.h>

#include <memory>
#include <thread>

#include "core/text.hpp"
#include "studio/lessons/course.hpp"
#include "support/scratch.hpp"

namespace wf::studio {
namespace {

/// A learner in the first lesson.
class LessonTick : public ::testing::Test {
  protected:
    LessonTick() { reopen(); }

    Course& course() { return *course_; }
    const Lesson& lesson() { return course().lessons().at(0); }
    bool ticked() { return course().passed(0); }

    void reopen() {
        course_ = std::make_unique<Course>(folder_ / "p.json", Wake{});
        course().begin(0, document_);
        course().update(document_);
    }

    void type(std::string text) {
        document_.set_text(std::move(text));
        course().update(document_);
    }

    bool passes(std::string text) {
        type(std::move(text));
        for (; course().marking(); course().update(document_)) std::this_thread::yield();
        return course().mark().value().passed;
    }

    void use_solution() {
        course().reveal_solution();
        EXPECT_TRUE(passes(lesson().solution));
    }

    void start_again() {
        course().start_again();
        course().update(document_);
        type(lesson().start);
    }

    std::string own_answer() { return with_replaced(lesson().solution, "= threadIdx.x", "= threadIdx.x % 4"); }

  private:
    test::Scratch folder_;
    Document document_;
    std::unique_ptr<Course> course_;
};

TEST_F(LessonTick, IsEarnedByTheSolutionsOwnWordsIfItWasNeverShown) {
    EXPECT_TRUE(passes(lesson().solution));
    EXPECT_TRUE(ticked());
}

TEST_F(LessonTick, IsNotEarnedByUsingTheSolutionNorByEditingItAfterwards) {
    use_solution();
    EXPECT_FALSE(ticked());
    reopen();
    EXPECT_TRUE(course().used_solution(0));
    EXPECT_TRUE(passes(own_answer()));
    EXPECT_FALSE(ticked());
}

TEST_F(LessonTick, IsNotEarnedByCopyingWhatWasShown) {
    course().reveal_solution();
    type(lesson().start);
    reopen();
    EXPECT_TRUE(passes(with_replaced(lesson().solution, " = ", "=") + "// All my own work.\n"));
    EXPECT_FALSE(ticked());
}

TEST_F(LessonTick, IsEarnedByAnotherAnswerAfterALook) {
    course().reveal_solution();
    EXPECT_TRUE(passes(own_answer()));
    EXPECT_TRUE(ticked());
}

TEST_F(LessonTick, IsEarnedByStartingAgainAndWritingIt) {
    use_solution();
    start_again();
    EXPECT_FALSE(course().used_solution(0));
    EXPECT_FALSE(ticked());
    type(with_replaced(lesson().start, "block = 0", "block = blockIdx.x"));
    EXPECT_TRUE(passes(lesson().solution));
    EXPECT_TRUE(ticked());
}

TEST_F(LessonTick, IsNotEarnedByStartingAgainAndUndoingThat) {
    use_solution();
    start_again();
    EXPECT_TRUE(passes(lesson().solution));
    EXPECT_FALSE(ticked());
}

TEST_F(LessonTick, IsNeverTakenBack) {
    EXPECT_TRUE(passes(own_answer()));
    use_solution();
    start_again();
    reopen();
    EXPECT_TRUE(ticked());
}

TEST(LessonSolution, DiffersFromAStartThatOnlyHasAnotherDirective) {
    for (const Lesson& lesson : built_in_lessons()) EXPECT_FALSE(is_solution(lesson, lesson.start)) << lesson.key;
}

}  // namespace
}  // namespace wf::studio
