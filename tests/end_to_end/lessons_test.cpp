#include <gmock/gmock.h>

#include "support/window.hpp"

namespace wf {
namespace {

TEST(LessonsInTheWindow, TypingTheAnswerPassesAndIsKept) {
    WF_NEEDS_WINDOW();
    const test::Scratch home;
    const test::Environment environment{{"XDG_STATE_HOME", home.path()}};
    const std::vector<std::string> arguments{"--paused", "--size", "64x64"};
    {
        test::Window window(arguments, environment);
        window.click("tab/Learn");
        window.click("Topic/Warps and shared memory");
        window.click("Lesson 9");
        window.wait_for("Lesson verdict", "Not yet");
        window.key("ctrl+e ctrl+Home End BackSpace BackSpace BackSpace BackSpace BackSpace");
        window.type("32x8");
        window.wait_for("Lesson verdict", "Passed");
        EXPECT_EQ(window.quit(), 0);  // With no question about unsaved work.
    }
    test::Window window(arguments, environment);
    window.click("tab/Learn");
    window.click("Topic/Warps and shared memory");
    window.wait_for("Lesson state/9", "✔");
    window.click("Lesson 9");
    window.wait_for("Lesson verdict", "Passed");
    window.click("Next lesson");
    window.wait_for("Lesson verdict", "Not yet");
}

TEST(LessonsInTheWindow, HelpComesOneStepAtATimeAndTheGoalCanBeSeen) {
    WF_NEEDS_WINDOW();
    test::Window window({"--paused", "--size", "64x64", "--backend", "sim"});
    window.click("tab/Learn");
    window.click("Topic/Pictures");
    window.click("Lesson 4");
    window.wait_for("Lesson verdict", "Not yet");
    window.wait_for("findings status");
    EXPECT_FALSE(window.has("code/note 5"));
    EXPECT_FALSE(window.has("formula"));
    window.click("tab/Inspect");
    EXPECT_THAT(window.value("finding/overwritten/fix"), ::testing::Not(::testing::HasSubstr("threadIdx")));

    window.click("tab/Learn");
    const auto middle_is_painted = [&] {
        const Image picture = window.pixels("picture");
        return picture.at(picture.size.width / 2, picture.size.height / 2).b == 160;
    };
    EXPECT_FALSE(middle_is_painted());
    window.hover("Lesson goal");
    window.wait_until("the goal in the picture's place", middle_is_painted);

    window.click("Hint");
    window.wait_for("code/note 5");
    window.click("Show solution");
    window.wait_for("Solution/3", "int x = threadIdx.x;");
    EXPECT_EQ(window.value("Lesson verdict"), "Not yet");
    window.click("Use the solution");
    window.wait_for("Lesson verdict", "Right, but no tick");
    window.click("All lessons");
    window.wait_for("Lesson state/4", "no tick");
    window.key("ctrl+l");
    window.wait_for("formula");
}

TEST(LessonsInTheWindow, TheFirstShowTheLinesAndTheNumbersToAimFor) {
    WF_NEEDS_WINDOW();
    test::Window window({"--paused", "--size", "64x64", "--backend", "sim"});
    window.click("tab/Learn");
    window.click("Go on");
    window.wait_for("Lesson goal/printed", "Block 0, thread 0");
    window.click("All lessons");
    window.click("Lesson 2");
    window.wait_for("Lesson goal/c", "differs");
    window.click("Hint");
    window.click("Show solution");
    window.click("Use the solution");
    window.wait_for("Lesson verdict", "Right, but no tick");
    EXPECT_EQ(window.value("Lesson goal/c"), "");
    window.click("Start again");
    window.wait_for("Lesson verdict", "Not yet");
    EXPECT_FALSE(window.has("Use the solution"));
}

}  // namespace
}  // namespace wf
